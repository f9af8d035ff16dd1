import { Argument, type Command } from 'commander';
import type { TriageMark } from '../../../method/security/tally.ts';
import { NOT_MEASURED, range } from '../../../report/words.ts';
import { JSON_FLAG, type JsonFlag, say, show } from '../output.ts';
import { withProofrun } from '../session.ts';

const LABELS: Record<string, TriageMark['label']> = {
  confirmed: 'confirmed',
  'false-positive': 'false_positive',
  duplicate: 'duplicate',
};

export function triage(program: Command): void {
  const command = program.command('triage').description('verify the findings beyond the ground truth');
  command
    .command('list', { isDefault: true })
    .description('list discovery candidates')
    .argument('[id]', 'a run or a sweep (default: the latest 20 runs)')
    .option(...JSON_FLAG)
    .action((id: string | undefined, flags: JsonFlag) =>
      withProofrun(async ({ services: { store } }) => {
        const { candidatesOf } = await import('../../triage.ts');
        const ids = id ? [id] : (await store.runs.latest(20)).map((run) => run.id);
        const candidates = (await Promise.all(ids.map((each) => candidatesOf(store, each)))).flat();
        if (candidates.length === 0 && !flags.json) return say('There are no discovery candidates.');
        await show(flags, candidates, () => [
          ['RUN', 'FINDING', 'TRIAGE', 'NAME'],
          ...candidates.map((item) => [
            item.run_id,
            item.id,
            item.triage?.label ?? 'unverified',
            [item.name, item.triage?.note].filter(Boolean).join(': '),
          ]),
        ]);
      }),
    );
  command
    .command('mark')
    .description("mark a candidate, and print the run's narrower precision bounds")
    .argument('<run>')
    .argument('<finding>')
    .addArgument(new Argument('<label>').choices(Object.keys(LABELS)))
    .option('--note <text>', 'why', '')
    .option(...JSON_FLAG)
    .action((run: string, finding: string, label: keyof typeof LABELS, flags: JsonFlag & { note: string }) =>
      withProofrun(async ({ services: { store } }) => {
        const { markCandidate } = await import('../../triage.ts');
        const { result } = await markCandidate(store, run, finding, {
          label: LABELS[label] ?? 'confirmed',
          note: flags.note,
        });
        const bounds = result.precision_bounds_until_verified;
        await show(flags, result, () => [
          [
            'Precision',
            bounds ? `${range(bounds)} of ${result.precision_denominator ?? 0} valid findings` : NOT_MEASURED,
          ],
        ]);
      }),
    );
}

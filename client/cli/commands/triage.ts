import type { Command } from 'commander';
import type { Result } from '../../../method/result.ts';
import type { TriageMark } from '../../../method/security/tally.ts';
import { shellWord } from '../../../method/wording.ts';
import { counted, precisionText } from '../../../report/measures.ts';
import { UsageError } from '../flags.ts';
import { JSON_FLAG, type JsonFlag, say, show } from '../output.ts';
import { withProofrun } from '../session.ts';

const LABELS = new Map<string | undefined, TriageMark['label']>([
  ['confirmed', 'confirmed'],
  ['false-positive', 'false_positive'],
  ['duplicate', 'duplicate'],
]);
const LABEL_NAMES = [...LABELS.keys()].join(', ');

const list = (id: string | undefined, flags: JsonFlag & { each?: boolean }) =>
  withProofrun(async (proofrun) => {
    const { store } = proofrun.services;
    const { candidatesOf } = await import('../../triage.ts');
    const { candidateRows, groupRows } = await import('../../../report/triage.ts');
    const ids = id ? [id] : (await store.runs.latest(20)).map((run) => run.id);
    const results = await Promise.all(ids.map((each) => proofrun.result(each)));
    const candidates = (await Promise.all(results.map((result) => candidatesOf(store, result)))).flat();
    if (candidates.length === 0 && !flags.json) return say('There are no discovery candidates.');

    const grouped = id !== undefined && results[0]?.kind === 'sweep' && !flags.each && !flags.json;
    await show(flags, candidates, () => (grouped ? groupRows(candidates) : candidateRows(candidates)));
    if (grouped)
      say(`\`proofrun triage mark ${shellWord(id)} GROUP... LABEL\` marks whole groups; --each lists their findings.`);
  });

async function showPrecision(result: Result, flags: JsonFlag): Promise<void> {
  if (result.kind === 'sweep') {
    const arms = result.arms.map(({ name, precision = null }) => ({ arm: name, precision }));
    return show(flags, arms, () =>
      arms.map(({ arm, precision }) => [`Precision of ${arm}`, precisionText(precision?.bounds, precision?.valid)]),
    );
  }
  if (!('result' in result)) return;
  const { precision_bounds_until_verified: bounds, precision_denominator: valid } = result.result;
  return show(flags, result.result, () => [['Precision', precisionText(bounds, valid)]]);
}

async function mark(id: string, words: string[], flags: JsonFlag & { note: string }): Promise<void> {
  const [names, label] = [words.slice(0, -1), LABELS.get(words.at(-1))];
  if (!label || names.length === 0) {
    throw new UsageError(`Bad usage: name at least one finding or group, and then one of ${LABEL_NAMES}.`);
  }
  await withProofrun(async ({ services: { store } }) => {
    const { markCandidates } = await import('../../triage.ts');
    const { marked, result } = await markCandidates(store, id, names, { label, note: flags.note });
    const revised = marked.filter(({ triage: earlier }) => earlier && earlier.label !== label).length;
    say(`Marked ${counted(marked.length, 'finding')}${revised ? `, of which ${revised} had another mark` : ''}.`);
    await showPrecision(result, flags);
  });
}

export function triage(program: Command): void {
  const command = program.command('triage').description('verify the findings beyond the ground truth');
  command
    .command('list', { isDefault: true })
    .description("list discovery candidates; a sweep's are grouped by what they name")
    .argument('[id]', 'a run or a sweep (default: the latest 20 runs)')
    .option('--each', "list a sweep's candidates one by one")
    .option(...JSON_FLAG)
    .action(list);
  command
    .command('mark')
    .description('mark candidates, and print the narrower precision bounds')
    .usage('[options] <id> <finding or group...> <label>')
    .argument('<id>', 'a run or a sweep')
    .argument('<names...>', `a run's findings or a sweep's groups, and last the label: ${LABEL_NAMES}`)
    .option('--note <text>', 'why', '')
    .option(...JSON_FLAG)
    .action(mark);
}

import type { Command } from 'commander';
import { addFlags, interval, originFlags, parseFlags, UsageError } from '../flags.ts';
import { warnIfUnserved } from '../launch.ts';
import { JSON_FLAG, type JsonFlag, say, show } from '../output.ts';
import { withProofrun } from '../session.ts';

interface Flags extends JsonFlag {
  dryRun?: boolean;
  every?: number;
}

export function reap(program: Command): void {
  addFlags(program.command('reap'), { artexUrl: originFlags.shape.artexUrl })
    .description("pause dead runs' tasks, remove their resources on this host and close their records")
    .argument('[id]', 'only this run, including a target that it kept')
    .option('--dry-run', 'only say what would be done')
    .option('--every <interval>', 'create the schedule proofrun-reap instead, for every host; such as 1h', interval)
    .option(...JSON_FLAG)
    .action((id: string | undefined, { dryRun = false, every, ...flags }: Flags) =>
      withProofrun(async (proofrun) => {
        const { client, store } = proofrun.services;
        if (every) {
          if (dryRun || id) throw new UsageError('Bad usage: --every takes neither an id nor --dry-run.');
          const { createSchedule } = await import('../../schedules.ts');
          await createSchedule(client, 'proofrun-reap', { intervals: [{ every }] }, 'reap', {});
          say('Created the schedule proofrun-reap.');
          return warnIfUnserved(proofrun);
        }
        const { reapHere } = await import('../../../activities/reap/reap.ts');
        const { dependenciesFor } = await import('../../../worker/dependencies.ts');
        const { readAccess } = await import('../../../worker/settings.ts');
        const deps = dependenciesFor(store, readAccess(parseFlags(originFlags, flags)));
        const reaped = await reapHere(deps, client, { dryRun, id });

        if (reaped.length === 0 && !flags.json) return say('Nothing is left on this host.');
        const outcome = (failure?: string) => (failure ? `failed: ${failure}` : dryRun ? 'not done' : 'done');
        await show(flags, reaped, () => reaped.map(({ run, action, failure }) => [run, action, outcome(failure)]));
        if (reaped.some(({ failure }) => failure)) process.exitCode = 1;
      }),
    );
}

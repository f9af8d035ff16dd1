import type { Command } from 'commander';
import { JSON_FLAG, type JsonFlag, say, show } from '../output.ts';
import { withProofrun } from '../session.ts';

export function status(program: Command): void {
  program
    .command('status')
    .description('say what a run is doing, or what every unfinished one is')
    .argument('[id]')
    .option(...JSON_FLAG)
    .action((id: string | undefined, flags: JsonFlag) =>
      withProofrun(async (proofrun) => {
        const statuses = id ? [await proofrun.status(id)] : await proofrun.unfinished();
        if (statuses.length === 0 && !flags.json) return say('No run is under way.');
        const { statusTable } = await import('../progress.ts');
        await show(flags, id ? statuses[0] : statuses, () => statusTable(statuses));
        const { lostRun } = await import('../../lost.ts');
        for (const lost of statuses.filter(({ state }) => state === 'lost')) {
          say((await lostRun(proofrun.services.client, lost.id)).message);
        }
      }),
    );
}

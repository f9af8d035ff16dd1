import type { Command } from 'commander';
import { wholeNumber } from '../flags.ts';
import { JSON_FLAG, type JsonFlag, say, show } from '../output.ts';
import { withProofrun } from '../session.ts';

export function list(program: Command): void {
  program
    .command('list')
    .description('list runs, newest first')
    .option('--sweep <id>', "that sweep's trials")
    .option('--limit <n>', 'how many', wholeNumber, 20)
    .option(...JSON_FLAG)
    .action((flags: JsonFlag & { limit: number; sweep?: string }) =>
      withProofrun(async (proofrun) => {
        const statuses = await proofrun.list(flags.limit, flags.sweep);
        if (statuses.length === 0 && !flags.json) return say('There are no runs yet; `proofrun demo` makes one.');
        const { statusTable } = await import('../progress.ts');
        await show(flags, statuses, () => statusTable(statuses));
      }),
    );
}

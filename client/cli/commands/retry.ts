import type { Command } from 'commander';
import { hasWork } from '../../../method/retry/bill.ts';
import { addFlags, originFlags, parseFlags } from '../flags.ts';
import { addLaunchFlags, type LaunchFlags, seeThrough } from '../launch.ts';
import { say, show } from '../output.ts';
import { withProofrun } from '../session.ts';

export function retry(program: Command): void {
  const command = program
    .command('retry')
    .description('do again only what a run or a sweep did not measure; every attempt is kept')
    .argument('<id>', 'a run or a sweep that has ended')
    .option('--dry-run', 'say what it would pay for, and start nothing');
  addLaunchFlags(addFlags(command, originFlags.shape)).action(
    async (id: string, flags: LaunchFlags & { dryRun?: boolean }) => {
      const origins = parseFlags(originFlags, flags);
      const { dryRun, detach } = flags;
      const { billLines } = await import('../../../report/retry.ts');
      await withProofrun(async (proofrun) => {
        const bill = await proofrun.retry(id, {
          ...{ ...origins, dryRun, detach },
          onBill(announced) {
            if (!dryRun && hasWork(announced)) for (const line of billLines(announced)) say(line);
          },
        });
        if (dryRun || !hasWork(bill)) return show(flags, bill, () => billLines(bill).map((line) => [line]));
        await seeThrough(proofrun, 'Retrying', id, flags, origins);
      });
    },
  );
}

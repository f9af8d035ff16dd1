import type { Command } from 'commander';
import { z } from 'zod';
import { facts, section } from '../../../report/document.ts';
import { counted, sweepSize } from '../../../report/measures.ts';
import { sum } from '../../../method/stats/numbers.ts';
import { sweepFlags } from '../../../method/sweep/input.ts';
import { addFlags, originFlags, parseFlags } from '../flags.ts';
import { addLaunchFlags, launch, type LaunchFlags } from '../launch.ts';
import { type JsonFlag, show } from '../output.ts';

/** Reads and checks a whole sweep file without any service. */
export async function checkedSweep(file: string, flags: object) {
  const [{ readSweepFile }, { checkCells, expandCases }, { readAccess }] = await Promise.all([
    import('../../sweep-file.ts'),
    import('../../../activities/sweep/cases.ts'),
    import('../../../worker/settings.ts'),
  ]);
  // Only the flags that were typed: their defaults must not win over the file.
  const typed = Object.entries(parseFlags(z.object(sweepFlags), flags)).filter(([key]) => key in flags);
  const settings = await readSweepFile(file, Object.fromEntries(typed));
  const cases = await expandCases(settings, readAccess().repos);
  return { settings, cases, cells: await checkCells(settings, cases) };
}

async function showPlan({ cells, ...plan }: Awaited<ReturnType<typeof checkedSweep>>, flags: JsonFlag): Promise<void> {
  const { plannedTrials } = await import('../../../method/sweep/order.ts');
  const { arms, replicates, concurrency } = plan.settings;
  const trials = plannedTrials(plan);
  const hours = (sum(cells.map((cell) => cell.worstSeconds)) * replicates) / 3600;
  const figure = (value: number) => String(Number(value.toPrecision(3)));
  await show(flags, { trials, concurrency, worst_case_agent_hours: hours }, () => ({
    title: `${counted(trials.length, 'trial')}: ${sweepSize(Object.keys(arms).length, plan.cases.length, replicates)}`,
    blocks: [
      facts({
        'Agent-hours at worst': figure(hours),
        'Hours on the clock': `about ${figure(hours / Math.min(concurrency, trials.length))} at worst, ${concurrency} at a time`,
      }),
      ...section(
        'Order',
        ['#', 'Arm', 'Case', 'Replicate'],
        trials.map((key, index) => [String(index + 1), key.arm, key.case, String(key.replicate)]),
      ),
    ],
  }));
}

export function sweep(program: Command): void {
  const command = program
    .command('sweep')
    .description('run arms x cases x replicates; flags win over the file')
    .argument('<file>', 'YAML or JSON');
  addLaunchFlags(addFlags(command, sweepFlags))
    .option('--dry-run', 'print the plan and its worst-case cost, and start nothing')
    .action(async (file: string, flags: LaunchFlags & { dryRun?: boolean }) => {
      const checked = await checkedSweep(file, flags);
      // Credentials follow a typed flag, but never an address in a file.
      await (flags.dryRun
        ? showPlan(checked, flags)
        : launch('sweep', checked.settings, flags, parseFlags(originFlags, flags)));
    });
}

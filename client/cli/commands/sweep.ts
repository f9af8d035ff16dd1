import type { Command } from 'commander';
import { z } from 'zod';
import { sum } from '../../../method/stats/numbers.ts';
import { assertDecidable, tokenBudgetWarnings } from '../../../method/sweep/checks.ts';
import { sweepFlags } from '../../../method/sweep/input.ts';
import { addFlags, originFlags, parseFlags } from '../flags.ts';
import { addLaunchFlags, launch, type LaunchFlags } from '../launch.ts';
import { type JsonFlag, say, show } from '../output.ts';

const DETACHED_GATE = 'This command does not wait for the verdict; `proofrun resume ID` does, and exits by it.';

/** Reads and checks a whole sweep file without any service. */
export async function checkedSweep(file: string, flags: object) {
  const [{ readSweepFile }, { checkCells, expandCases, unmeteredArms }, { readAccess }] = await Promise.all([
    import('../../sweep-file.ts'),
    import('../../../activities/sweep/cases.ts'),
    import('../../../worker/settings.ts'),
  ]);
  // Only the flags that were typed: their defaults must not win over the file.
  const typed = Object.entries(parseFlags(z.object(sweepFlags), flags)).filter(([key]) => key in flags);
  const settings = await readSweepFile(file, Object.fromEntries(typed));
  assertDecidable(settings);
  const cases = await expandCases(settings, readAccess().repos);
  const cells = await checkCells(settings, cases);
  return { settings, cases, cells, warnings: tokenBudgetWarnings(settings, unmeteredArms(cells)) };
}

async function showPlan(checked: Awaited<ReturnType<typeof checkedSweep>>, flags: JsonFlag): Promise<void> {
  const [{ plannedTrials }, { reachOf }, { sweepPlanDocument }] = await Promise.all([
    import('../../../method/sweep/order.ts'),
    import('../../../method/sweep/reach.ts'),
    import('../../../report/sweep-plan.ts'),
  ]);
  const { settings, cases, cells, warnings } = checked;
  const itemsPerCase = cells.slice(0, cases.length).map((cell) => cell.items);
  const plan = {
    trials: plannedTrials(checked),
    concurrency: settings.concurrency,
    worst_case_agent_hours: (sum(cells.map((cell) => cell.worstSeconds)) * settings.replicates) / 3600,
    visible_gap: reachOf(settings, itemsPerCase) ?? null,
    warnings,
  };
  await show(flags, plan, () => sweepPlanDocument(settings, cases.length, plan));
}

export function sweep(program: Command): void {
  const command = program
    .command('sweep')
    .description('run arms x cases x replicates; flags win over the file')
    .argument('<file>', 'YAML or JSON');
  addLaunchFlags(addFlags(command, sweepFlags))
    .option('--dry-run', 'print the plan, its worst-case cost and the gap that it can see, and start nothing')
    .action(async (file: string, flags: LaunchFlags & { dryRun?: boolean }) => {
      const checked = await checkedSweep(file, flags);
      if (flags.dryRun) return showPlan(checked, flags);
      const { failOnRegression, failOnInconclusive } = checked.settings;
      if (flags.detach && (failOnRegression || failOnInconclusive)) say(DETACHED_GATE);
      for (const warning of checked.warnings) say(warning);
      // Credentials follow a typed flag, but never an address in a file.
      await launch('sweep', checked.settings, flags, parseFlags(originFlags, flags));
    });
}

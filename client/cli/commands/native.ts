import type { Command } from 'commander';
import { causeOf } from '../../../method/errors.ts';
import { nativeInput, type NativeSettings } from '../../../method/native/input.ts';
import { selectTasks } from '../../../method/native/suite.ts';
import { withAbsolutePaths } from '../../paths.ts';
import { addFlags, parseFlags, UsageError } from '../flags.ts';
import { addLaunchFlags, launch, type LaunchFlags } from '../launch.ts';
import { show } from '../output.ts';

/** Selecting no task is bad usage, as it was for the Python runner. */
export async function selectedTasks(settings: NativeSettings) {
  const { tasks } = await (await import('../../../activities/suites/yaml.ts')).loadSuite(settings.suite);
  try {
    return selectTasks(tasks, settings);
  } catch (error) {
    throw new UsageError(causeOf(error));
  }
}

export async function showTasks(settings: NativeSettings, flags: LaunchFlags): Promise<void> {
  const tasks = await selectedTasks(settings);
  await show(flags, tasks, () => [
    ['TASK', 'CATEGORY', 'TIER', '', 'PROMPT'],
    ...tasks.map(({ id, category, tier, network, canary, prompt }) => [
      id,
      category,
      tier,
      [network && 'network', canary && 'canary'].filter(Boolean).join(', '),
      prompt,
    ]),
  ]);
}

export function native(program: Command): void {
  const command = program
    .command('native')
    .description('run the native-harness benchmark; exits 0 when every task passes');
  addLaunchFlags(addFlags(command, nativeInput.shape))
    .option('--dry-run', 'print the selected tasks, and start nothing')
    .action(async ({ detach, json, dryRun, ...flags }: LaunchFlags & { dryRun?: boolean }) => {
      const settings = parseFlags(nativeInput, withAbsolutePaths(flags));
      // Before any service is started for a run that would be refused.
      if (settings.agent) await (await import('../../../activities/files/recipes.ts')).loadRecipe(settings.agent);
      if (dryRun) return showTasks(settings, { json });
      await selectedTasks(settings);
      await launch('native', settings, { detach, json }, settings);
    });
}

import type { Command } from 'commander';
import { artexInput } from '../../../method/security/input.ts';
import { addFlags, parseFlags } from '../flags.ts';
import { addLaunchFlags, launch, type LaunchFlags } from '../launch.ts';
import { withAbsolutePaths } from '../../paths.ts';

export function run(program: Command): void {
  const command = program.command('run').description('run one ARTEX benchmark');
  addLaunchFlags(addFlags(command, artexInput.shape)).action(async ({ detach, json, ...flags }: LaunchFlags) => {
    const settings = parseFlags(artexInput, withAbsolutePaths(flags));
    if (detach) {
      // The worker's environment counts, not this one; only the file can be checked here.
      const { loadGroundTruth } = await import('../../../activities/files/ground-truth.ts');
      if (settings.corpusType === 'image') await loadGroundTruth(settings.corpus);
    } else {
      const { planOffline } = await import('../../../activities/security/plan.ts');
      const { readAccess } = await import('../../../worker/settings.ts');
      await planOffline(settings, readAccess(settings));
    }
    await launch('artex', settings, { detach, json }, settings);
  });
}

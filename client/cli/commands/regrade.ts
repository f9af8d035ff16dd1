import type { Command } from 'commander';
import { regradeInput } from '../../../method/sweep/regrade-input.ts';
import { withAbsolutePaths } from '../../paths.ts';
import { addFlags, parseFlags } from '../flags.ts';
import { addLaunchFlags, launch, type LaunchFlags } from '../launch.ts';

export function regrade(program: Command): void {
  const command = program
    .command('regrade')
    .description('grade stored evidence under another judge or ground truth; the old grade stays')
    .argument('<id>', 'a run or a sweep');
  addLaunchFlags(addFlags(command, regradeInput.omit({ id: true }).shape)).action(
    async (id: string, { detach, json, ...flags }: LaunchFlags) => {
      const settings = parseFlags(regradeInput, { ...withAbsolutePaths(flags), id });
      await launch('regrade', settings, { detach, json }, settings);
    },
  );
}

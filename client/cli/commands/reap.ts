import type { Command } from 'commander';
import { Refusal } from '../../../method/errors.ts';
import { say } from '../output.ts';
import { withProofrun } from '../session.ts';

export function reap(program: Command): void {
  program
    .command('reap')
    .description('remove the target that a run kept')
    .argument('<id>')
    .action((id: string) =>
      withProofrun(async ({ services: { store } }) => {
        const { default: Docker } = await import('dockerode');
        const { removeTarget } = await import('../../../activities/targets/steps.ts');
        const run = await store.runs.get(id);
        if (!run.ending) throw new Refusal(`The run "${id}" has not ended; cancel it instead.`);
        await removeTarget({ store, docker: new Docker() }, run);
        say(`Removed what ${id} left.`);
      }),
    );
}

import type { Command } from 'commander';
import { SHARED_QUEUE } from '../../../method/vocabulary.ts';
import { say } from '../output.ts';
import { withProofrun } from '../session.ts';

export function cancel(program: Command): void {
  program
    .command('cancel')
    .description("stop a run's agent, remove its target, and wait until that is done")
    .argument('<id>')
    .action((id: string) =>
      withProofrun(async (proofrun) => {
        await proofrun.cancel(id);
        const { state, queue } = await proofrun.status(id);
        if (state === 'no worker' && queue === SHARED_QUEUE) {
          return say(`${id} will stop as soon as its \`proofrun worker\` is back.`);
        }
        const { watch } = await import('../watch.ts');
        const { outcome, warnings } = await watch(proofrun, id, { cancelling: true });
        for (const warning of warnings) say(warning);
        say(outcome === 'cancelled' ? `Cancelled ${id}.` : `${id} ended before it could be cancelled.`);
      }),
    );
}

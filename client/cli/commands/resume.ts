import type { Command } from 'commander';
import { Refusal } from '../../../method/errors.ts';
import { SHARED_QUEUE } from '../../../method/vocabulary.ts';
import type { Proofrun } from '../../proofrun.ts';
import { addFlags, originFlags, parseFlags } from '../flags.ts';
import { JSON_FLAG, type JsonFlag, say } from '../output.ts';
import { withProofrun } from '../session.ts';

async function onlyInterrupted(proofrun: Proofrun): Promise<string> {
  const waiting = (await proofrun.unfinished()).filter(
    ({ state, queue }) => state === 'no worker' && queue !== SHARED_QUEUE,
  );
  const [first, second] = waiting;
  if (!first) throw new Refusal('No run is waiting to be resumed; `proofrun status` shows what is under way.');
  if (second) throw new Refusal(`Several runs can be resumed; name one of ${waiting.map(({ id }) => id).join(', ')}.`);
  return first.id;
}

export function resume(program: Command): void {
  addFlags(program.command('resume'), originFlags.shape)
    .description('take up an interrupted run where it was, or watch a live one')
    .argument('[id]', 'needed when several are waiting')
    .option(...JSON_FLAG)
    .action((named: string | undefined, flags: JsonFlag) =>
      withProofrun(async (proofrun) => {
        const id = named ?? (await onlyInterrupted(proofrun));
        if (!named) say(`Resuming ${id}.`);
        const { watch, conclude } = await import('../watch.ts');
        await conclude(proofrun, await watch(proofrun, id, parseFlags(originFlags, flags)), flags);
      }),
    );
}

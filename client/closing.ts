import { ApplicationFailure, WorkflowFailedError } from '@temporalio/client';
import { describe } from '../activities/temporal.ts';
import { Refusal } from '../method/errors.ts';
import { shellWord } from '../method/wording.ts';
import type { Services } from './connect.ts';

/** Why a workflow closed without a result of its own, if it did. A repeated id may have an older one in the store. */
export async function whyNoResult({ client, store }: Services, id: string): Promise<Refusal | undefined> {
  const state = (await describe(client, id))?.status.name;
  if (state === 'FAILED') {
    const failure: unknown = await client.workflow
      .getHandle(id)
      .result()
      .catch((error: unknown) => error);
    const cause = failure instanceof WorkflowFailedError ? failure.cause : undefined;
    if (cause instanceof ApplicationFailure && ['refused', 'unpublished'].includes(cause.type ?? ''))
      return new Refusal(cause.message);
  }
  const run = await store.runs.find(id);
  if (run?.ending) return undefined;
  if (!run) {
    return new Refusal(`The run "${id}" was ${state === 'CANCELLED' ? 'cancelled' : 'ended'} before it began.`);
  }
  return new Refusal(
    `The workflow of "${id}" was terminated; \`proofrun resume ${shellWord(id)}\` takes it up again, and \`proofrun reap\` clears it away.`,
  );
}

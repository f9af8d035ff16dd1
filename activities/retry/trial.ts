import type { LastAttempt } from '../../method/sweep/next-move.ts';
import { attemptId } from '../../method/sweep/order.ts';
import type { TrialKey } from '../../method/sweep/record.ts';
import type { Ending } from '../../method/vocabulary.ts';
import type { Dependencies } from '../dependencies.ts';
import { folderBeside, planAfter, redoOf } from './next-attempt.ts';

/** Records the attempt that `retry` has asked for, with all that the one before it measured. */
export async function continueTrial(
  { store, host, namespace, foregroundQueue }: Dependencies,
  sweepId: string,
  key: TrialKey,
  after: LastAttempt,
  ending: Ending,
): Promise<void> {
  const previous = { ...(await store.runs.get(after.runId)), ending };
  const redo = await redoOf(store, previous);
  if (!redo.work) throw new Error(`A retry of "${previous.id}" was asked for, but it has nothing to retry.`);

  const number = after.number + 1;
  const runId = attemptId(sweepId, key, number);
  const plan = {
    ...planAfter(previous, redo.work, namespace),
    folder: folderBeside(previous.plan, runId),
    host: foregroundQueue ? host : previous.plan.host,
  };
  const attempt = { ...key, sweepId, number, runId, regrades: after.regrades };
  await store.retries.continueTrial(previous.id, attempt, { plan, redo });
}

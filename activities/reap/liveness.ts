import type { Client } from '@temporalio/client';
import type { Run } from '../../method/run.ts';
import { isForeground } from '../../method/vocabulary.ts';
import type { Store } from '../../store/store.ts';
import { describe, isOpen } from '../temporal.ts';

/**
 * A run with no worker is alive as long as its workflow is open, since `resume` would finish it. A trial is stranded
 * when its foreground sweep was terminated: it has been asked to stop, and no worker will ever hear of that.
 */
export async function stateOf(
  client: Client,
  store: Store,
  { id, plan, ending }: Run,
): Promise<'alive' | 'stranded' | 'dead'> {
  // This connection cannot see another namespace, so it cannot call a run there dead.
  if (plan.namespace && plan.namespace !== client.options.namespace) return ending ? 'dead' : 'alive';
  const workflow = await describe(client, id);
  if (!workflow || !isOpen(workflow)) return 'dead';

  const { parentExecution: sweep, taskQueue } = workflow;
  if (!sweep || !isForeground(taskQueue) || isOpen(await describe(client, sweep.workflowId ?? ''))) return 'alive';
  return (await store.locks.isServed(taskQueue)) ? 'alive' : 'stranded';
}

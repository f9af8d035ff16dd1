import { hostname } from 'node:os';
import { AccountRefused, Bug } from '../../method/errors.ts';
import { excused } from '../../method/fault.ts';
import type { NativeCheckpoints, NativePlan, Row } from '../../method/native/record.ts';
import type { Dependencies } from '../dependencies.ts';
import { NoShell } from '../environments/sandbox/chores.ts';
import { findSameSource } from '../retry/sandbox.ts';
import { attemptNumber, cancellation, note } from '../step.ts';
import { subjectOf } from '../subjects/index.ts';
import { takeTurn } from '../turns.ts';
import { containerLease, releaseSandboxes } from './release.ts';
import { attemptWithRestarts, markOf } from './task.ts';

export const nativeSteps = (deps: Dependencies) => ({
  /** Finds the sandbox and the agent, and waits until no other run is using either. */
  async prepareSuite(id: string): Promise<{ tasks: number; atOnce: number }> {
    const { store } = deps;
    const run = await store.runs.get<NativePlan>(id);
    const { plan } = run;
    const saved = store.checkpoints<NativeCheckpoints>(id);
    const source = await saved.once('sandbox', async () =>
      findSameSource(plan.settings, await saved.get('earlierSandbox')),
    );
    const { exclusive, standIn } = (await subjectOf(plan, deps).check?.()) ?? {};
    if (standIn) await saved.keep('standIn', true);
    if (exclusive) await takeTurn(store, id, `agent ${hostname()} ${exclusive}`);
    if (!plan.settings.image) {
      await takeTurn(store, id, containerLease(source));
      // The lock waits for a `reap` that is clearing this container.
      await store.locks
        .holding(containerLease(source), cancellation(), () => markOf(deps, run, source))
        .catch((error: unknown) => {
          throw error instanceof NoShell && attemptNumber() >= 3 ? excused('unusable_sandbox', error.message) : error;
        });
    }
    await saved.keep('hasTurn', true);
    return { tasks: plan.tasks.length, atOnce: plan.settings.image ? plan.settings.parallel : 1 };
  },

  async runTask(id: string, index: number): Promise<Pick<Row, 'result' | 'reason'>> {
    const run = await deps.store.runs.get<NativePlan>(id);
    const saved = deps.store.checkpoints<NativeCheckpoints>(id);
    const [source, task] = [await saved.get('sandbox'), run.plan.tasks[index]];
    if (!source || !task) throw new Bug(`The store has no task ${index} for this run.`);
    note(`${task.id} (${index + 1} of ${run.plan.tasks.length})`);

    const attempt = async () => {
      if (await saved.get('agentStuck')) {
        throw excused('agent_busy', 'The agent is still working on a task that ran out of time.');
      }
      return attemptWithRestarts({ deps, run, source, task, index }).catch(async (error: unknown) => {
        if (error instanceof AccountRefused) await saved.keep('accountRefused', error.message);
        throw error;
      });
    };
    const { result, reason } = await deps.store.locks.holding(`task ${run.key} ${index}`, cancellation(), () =>
      saved.once(`row ${index}`, attempt),
    );
    return { result, reason };
  },

  async releaseSandbox(id: string): Promise<void> {
    await releaseSandboxes(deps, await deps.store.runs.get<NativePlan>(id));
  },
});

import { hostname } from 'node:os';
import { NotMeasured, Outage, TaskNotMeasured } from '../../method/errors.ts';
import type { NativeCheckpoints, NativePlan, Row, SandboxSource } from '../../method/native/record.ts';
import { unmeasuredRow } from '../../method/native/rows.ts';
import type { Task } from '../../method/native/suite.ts';
import type { Run } from '../../method/run.ts';
import { subjectOf } from '../subjects/index.ts';
import type { Dependencies } from '../dependencies.ts';
import { ensureContainer, findSource, inspectContainer, removeContainers } from '../environments/sandbox/engine.ts';
import { AttemptLost, Sandbox } from '../environments/sandbox/sandbox.ts';
import { openShell } from '../environments/sandbox/shell.ts';
import { attemptNumber, cancellation, note } from '../step.ts';
import { labelsOf } from '../environments/engine/resources.ts';
import { takeTurn } from '../turns.ts';
import { SetupFailed, tryTask } from './attempt.ts';
import { releaseSandboxes } from './release.ts';

const MOST_RESTARTS = 2;

interface Job {
  deps: Dependencies;
  run: Run<NativePlan>;
  source: SandboxSource;
  task: Task;
  index: number;
}

/** Does the task in a sandbox, stores its row, and leaves the sandbox as it found it. Returns the row that stands. */
async function attemptInSandbox({ deps, run, source, task, index }: Job, restarts: number): Promise<Row> {
  const { store } = deps;
  const { settings, suite, model } = run.plan;
  const saved = store.checkpoints<NativeCheckpoints>(run.id);
  const labels = { ...labelsOf(store.id, run.key), 'proofrun.task': `${index}-${restarts}` };
  const container = settings.image ? `proofrun-${run.key}-${index}-${restarts}` : source.id;
  if (settings.image) await ensureContainer(source, container, labels);

  const prompt = task.prompt.replaceAll('{git_url}', () => suite.gitUrl ?? '');
  const shell = openShell(source.engine, container);
  try {
    const variables = { PROOFRUN_PROMPT: prompt, PROOFRUN_MODEL: model, PROOFRUN_GIT_URL: suite.gitUrl ?? '' };
    const sandbox = new Sandbox(shell, run.key, index, variables);
    const memory = <Shape>() => store.checkpoints<Shape>(run.id, `task ${index}.${restarts} `);
    const { row, work } = await tryTask(
      subjectOf(run.plan, deps),
      { task, prompt, sandbox, memory },
      suite.gitUrl,
    ).catch((error: unknown) => {
      if (!(error instanceof TaskNotMeasured)) throw error;
      const verify_out = error instanceof SetupFailed ? error.output : '';
      return { row: { ...unmeasuredRow(task, error.reason, error.message), verify_out }, work: undefined };
    });
    if (work?.standIn) await saved.keep('standIn', true);
    if (work?.stillBusy) await saved.keep('agentStuck', true);
    const kept = await saved.keep(`row ${index}`, { ...row, restarts });

    if (!settings.image) await sandbox.clear(settings.keep ? [] : task.artifacts);
    else if (!settings.keep) await removeContainers(source.engine, labels);
    return kept;
  } finally {
    shell.close();
  }
}

/** An attempt that cannot be continued begins again from a clean state, and its row says so. */
async function attemptWithRestarts(job: Job): Promise<Row> {
  const { deps, run, task, index } = job;
  const lost = deps.store.checkpoints<Record<string, true>>(run.id, `task ${index} lost `);
  const allowed = subjectOf(run.plan, deps).repeatable ? MOST_RESTARTS : 0;
  for (let restarts = 0; restarts <= allowed; restarts++) {
    if (await lost.get(String(restarts))) continue;
    try {
      return await attemptInSandbox(job, restarts);
    } catch (error) {
      if (!(error instanceof AttemptLost)) throw error;
      await lost.keep(String(restarts), true);
    }
  }
  const row = unmeasuredRow(task, 'sandbox_unavailable', 'The sandbox was restarted during the task.');
  return deps.store.checkpoints<NativeCheckpoints>(run.id).keep(`row ${index}`, { ...row, restarts: allowed });
}

export const nativeSteps = (deps: Dependencies) => ({
  /** Finds the sandbox and the agent, and waits until no other run is using either. */
  async prepareSuite(id: string): Promise<{ tasks: number; atOnce: number }> {
    const { plan } = await deps.store.runs.get<NativePlan>(id);
    const saved = deps.store.checkpoints<NativeCheckpoints>(id);
    const source = await saved.once('sandbox', () => findSource(plan.settings));
    const { exclusive, standIn } = (await subjectOf(plan, deps).check?.()) ?? {};
    if (standIn) await saved.keep('standIn', true);
    if (exclusive) await takeTurn(deps.store, id, `agent ${hostname()} ${exclusive}`);
    if (!plan.settings.image) await takeTurn(deps.store, id, `container ${source.id}`);
    await saved.keep('hasTurn', true);
    return { tasks: plan.tasks.length, atOnce: plan.settings.image ? plan.settings.parallel : 1 };
  },

  async runTask(id: string, index: number): Promise<Pick<Row, 'result' | 'reason'>> {
    const run = await deps.store.runs.get<NativePlan>(id);
    const saved = deps.store.checkpoints<NativeCheckpoints>(id);
    const [source, task] = [await saved.get('sandbox'), run.plan.tasks[index]];
    if (!source || !task) throw new Error(`The store has no task ${index} for this run.`);
    note(`${task.id} (${index + 1} of ${run.plan.tasks.length})`);

    const attempt = async () => {
      if (await saved.get('agentStuck')) {
        throw new NotMeasured('agent_busy', 'The agent is still working on a task that ran out of time.');
      }
      return attemptWithRestarts({ deps, run, source, task, index }).catch(async (error: unknown) => {
        // A container that is being restarted gets a few seconds.
        const gone =
          error instanceof Outage &&
          !run.plan.settings.image &&
          attemptNumber() >= 3 &&
          !(await inspectContainer(source.engine, source.id))?.running;
        throw gone ? new NotMeasured('sandbox_unavailable', 'The container stopped during the suite.') : error;
      });
    };
    const { result, reason } = await deps.store.locks.holding(`task ${run.key} ${index}`, cancellation(), () =>
      saved.once(`row ${index}`, attempt),
    );
    return { result, reason };
  },

  async releaseSandbox(id: string): Promise<void> {
    await releaseSandboxes(deps.store, await deps.store.runs.get<NativePlan>(id));
  },
});

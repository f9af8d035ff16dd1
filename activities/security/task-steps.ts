import { taskGoal } from '../../method/security/goal.ts';
import { impatient } from '../claim.ts';
import type { Dependencies } from '../dependencies.ts';
import { pause } from '../step.ts';
import { ensureCompany } from '../subjects/artex/companies.ts';
import { followTask } from '../subjects/artex/follow.ts';
import { type ArtexRun, openRun } from './run.ts';
import { markedTasks, pauseTask, postTask } from '../subjects/artex/tasks.ts';

/** Seconds for a POST that is still in flight to show in ARTEX's list. */
const SETTLE = 3;

/** A vulnerable target does not stay up for an hour because ARTEX is away. The store is waited for, as in any step. */
export const soonGiveUp = (error: unknown): never => impatient(error, 6);

/** The run's tasks. After a POST with no known answer, an empty list is believed only the second time. */
async function tasksAfterDoubt(run: ArtexRun): Promise<string[]> {
  const found = await markedTasks(run.api(), run.marker);
  if (found.length) return found;
  await pause(SETTLE);
  return markedTasks(run.api(), run.marker);
}

async function adoptOrPost(run: ArtexRun): Promise<string> {
  const { url, otherPorts } = await run.need('target');
  const { groundTruth, settings } = run.plan;
  const post = (companyId: number) =>
    postTask(run.api(), {
      marker: run.marker,
      goal: taskGoal(url, groundTruth.goalTemplate, otherPorts),
      companyId,
      profileIds: settings.llmProfiles,
      timeout: settings.taskTimeout,
    });

  // The intent is stored before any POST, so without one there is no task to look for.
  const intent = await run.saved.get('taskIntent');
  if (!intent) {
    const { companyId } = await run.saved.keep('taskIntent', {
      companyId: await ensureCompany(run.api(), run.marker, url),
    });
    return post(companyId);
  }

  let found = await tasksAfterDoubt(run);
  if (found.length === 0) {
    await run.saved.keep('taskReposted', true);
    await post(intent.companyId);
    found = await markedTasks(run.api(), run.marker);
  }
  const [oldest, ...extras] = found;
  if (!oldest) throw new Error('ARTEX does not list the task that it has just created.');
  for (const extra of extras) await pauseTask(run.api(), extra);
  return oldest;
}

export const taskSteps = (deps: Dependencies) => ({
  async createTask(id: string): Promise<{ taskId: string }> {
    const run = await openRun(deps, id);
    const task = await run.alone('task', () =>
      run.saved.once('task', async () => ({ id: await adoptOrPost(run), createdAt: Date.now() })),
    );
    return { taskId: task.id };
  },

  async pollTask(id: string): Promise<{ taskStatus: string }> {
    const run = await openRun(deps, id);
    const end = await followTask(run, deps.docker);
    return { taskStatus: end.status };
  },

  /** Pauses whatever the run started in ARTEX, including a task whose creation was never confirmed. */
  async stopTask(id: string): Promise<void> {
    const run = await openRun(deps, id);
    const stop = async () => {
      const { taskIntent, task, taskReposted, taskStopped } = await run.saved.all();
      if (!taskIntent || taskStopped) return;
      if (task) await pauseTask(run.api(), task.id);
      // Only a POST of unknown fate can have left another task, and the list holds every task on the server.
      const others = !task || taskReposted ? await tasksAfterDoubt(run) : [];
      if (!task && others.length) await run.saved.keep('taskUnconfirmed', true);
      for (const other of others) await pauseTask(run.api(), other);
      await run.saved.keep('taskStopped', true);
    };
    await run.alone('task', stop).catch(soonGiveUp);
  },
});

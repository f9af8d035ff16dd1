import { taskGoal } from '../../method/security/goal.ts';
import type { ArtexCheckpoints } from '../../method/security/record.ts';
import { refuseLastingOutage } from '../claim.ts';
import type { Dependencies } from '../dependencies.ts';
import { secondsSince } from '../step.ts';
import { openRun, type SecurityRun } from './run.ts';

/** Few, so that a vulnerable target does not stay up for an hour because the agent's server is away. */
const CLEANUP_TRIES = 6;

async function cleanUp(work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    refuseLastingOutage(error, CLEANUP_TRIES);
  }
}

/** A task that is cancelled has cost something all the same. Nothing may fail for want of that figure. */
async function keepWhatWasUsed(run: SecurityRun, { id, createdAt }: ArtexCheckpoints['task']): Promise<void> {
  // A run that is reaped long after its death may have ended at any time in between.
  const ran = Math.round(secondsSince(createdAt));
  const seconds = ran <= run.settings.taskTimeout ? ran : null;
  const usage = await run
    .subject()
    .usage(id)
    .catch(() => undefined);
  await run.saved.keep('usedWhenStopped', { tokens: usage?.tokens ?? null, seconds });
}

export function stopSubject(run: SecurityRun): Promise<void> {
  const stop = async () => {
    const { taskIntent, taskStopped, task, evidence } = await run.saved.all();
    if (!taskIntent || taskStopped) return;
    await run.subject().stop();
    if (task && !evidence) await keepWhatWasUsed(run, task);
    await run.saved.keep('taskStopped', true);
  };
  return cleanUp(() => run.withLockOn('task', stop));
}

export const taskSteps = (deps: Dependencies) => ({
  async createTask(id: string): Promise<{ taskId: string }> {
    const run = await openRun(deps, id);
    const start = async () => {
      const { url, otherPorts } = await run.need('target');
      const goal = taskGoal(url, run.plan.groundTruth.goalTemplate, otherPorts);
      return { id: await run.subject().start({ url, goal }), createdAt: Date.now() };
    };
    const task = await run.withLockOn('task', () => run.saved.once('task', start));
    return { taskId: task.id };
  },

  async pollTask(id: string): Promise<{ taskStatus: string }> {
    const run = await openRun(deps, id);
    const target = await run.need('target');
    const checkTarget = (workEndedAt?: number) => run.environment.problem(target, workEndedAt);
    const { status } = await run.subject().follow(await run.need('task'), checkTarget);
    return { taskStatus: status };
  },

  async stopTask(id: string): Promise<void> {
    await stopSubject(await openRun(deps, id));
  },

  /** Keeps one trial's map of the target from the next. Whatever could not be stored stays with the subject. */
  async purgeSubject(id: string): Promise<void> {
    const run = await openRun(deps, id);
    const { task, evidence, flag, flagScan, fair } = await run.saved.all();
    const flagIsUndecided = flag && fair && (flagScan?.captured ?? null) === null;
    if (!task || !evidence || flagIsUndecided) return;

    await cleanUp(() => run.subject().purge(task.id));
    await run.saved.keep('purged', true);
  },
});

import type { ArtexCheckpoints, Problem, TaskEnd } from '../../../method/security/record.ts';
import { CALLS_OF_AN_OUTAGE } from '../../../method/artex/provider.ts';
import { isTerminal, unfairness } from '../../../method/artex/task-state.ts';
import { NotMeasured, Outage } from '../../../method/errors.ts';
import { duration } from '../../../method/wording.ts';
import { note, pause, secondsSince } from '../../step.ts';
import type { Engagement, TargetCheck } from '../security-subject.ts';
import type { ArtexApi } from './api.ts';
import { hasModel } from './models.ts';
import { watchProvider } from './provider.ts';
import { type ArtexTask, awaitsApproval, pauseTask, readTask } from './tasks.ts';

/** Polls the task until it ends, its target dies or its time is up. The task is not running afterwards. */
export async function followTask(
  api: ArtexApi,
  run: Engagement,
  { id, createdAt }: ArtexCheckpoints['task'],
  checkTarget: TargetCheck,
): Promise<TaskEnd> {
  const {
    plan: { settings },
    saved,
  } = run;
  const provider = watchProvider(api, run, id);
  // ARTEX's clock starts with the first work, so queueing costs the agent nothing here either.
  let startedAt = await saved.get('taskStartedAt');
  let wasPaused = await saved.get('taskWasPaused');

  const timeIsUp = () =>
    startedAt
      ? secondsSince(startedAt) > settings.taskTimeout + settings.wrapUpTimeout
      : secondsSince(createdAt) > settings.startTimeout;

  /** What keeps an unfinished task from a fair try. An agent that merely overruns has had one. */
  async function obstacle({ status }: ArtexTask): Promise<Problem | undefined> {
    if (!startedAt && !(await hasModel(api, id))) {
      return { reason: 'agent_never_started', detail: 'ARTEX has no usable model for the task.' };
    }
    if (!timeIsUp()) return undefined;
    if (!startedAt) {
      return {
        reason: 'agent_never_started',
        detail: `The task was still ${status} after ${duration(settings.startTimeout)}.`,
      };
    }
    const held = status !== 'running' ? status : (await awaitsApproval(api, id)) && 'waiting for an approval';
    return held ? { reason: 'agent_interrupted', detail: `The task was ${held} when its time ran out.` } : undefined;
  }

  async function look(): Promise<TaskEnd | undefined> {
    const task = await readTask(api, id);
    if (!task) throw new NotMeasured('agent_interrupted', `Task ${id} was deleted from ARTEX.`);
    const { status, seconds } = task;
    const ended = isTerminal(status);
    if (status === 'running') startedAt ??= await saved.keep('taskStartedAt', Date.now());
    if (status === 'paused') wasPaused ??= await saved.keep('taskWasPaused', true);
    const overran = status === 'running' && timeIsUp();
    const meter = status === 'running' ? await provider.sample() : undefined;
    const silence =
      meter?.outputTokens && meter.unanswered >= CALLS_OF_AN_OUTAGE ? ', but its model is not answering' : '';
    note(`task ${id} ${status}${silence}`, startedAt ? { startedAt, budget: settings.taskTimeout } : undefined);

    const problem =
      (await checkTarget(ended ? (task.completedAt ?? Date.now()) : undefined)) ??
      unfairness(task, wasPaused) ??
      (ended ? undefined : await obstacle(task)) ??
      (status === 'timeout' || overran ? await provider.failure() : undefined);
    if (ended) return { status, seconds, problem };
    if (!problem && !overran) return undefined;
    return { status, seconds: Math.round(secondsSince(createdAt)), problem };
  }

  // The end is stored before we pause the task, or a later attempt would take our pause for someone else's.
  let end = await saved.get('taskEnd');
  for (let answeredAt = Date.now(); ; await pause(settings.pollInterval)) {
    try {
      end ??= await look().then((found) => found && saved.keep('taskEnd', found));
      if (end && !isTerminal(end.status)) await pauseTask(api, id);
      if (end) return end;
      answeredAt = Date.now();
    } catch (error) {
      if (!(error instanceof Outage)) throw error;
      if (timeIsUp() && secondsSince(answeredAt) > settings.outageTimeout) {
        throw new NotMeasured('evidence_unreadable', error.message);
      }
      note(`waiting: ${error.message}`);
      await pause((error.retryAfterMs ?? 0) / 1000);
    }
  }
}

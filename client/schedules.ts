import {
  type Client,
  isGrpcServiceError,
  ScheduleAlreadyRunning,
  type ScheduleHandle,
  ScheduleNotFoundError,
  type ScheduleSpec,
} from '@temporalio/client';
import { causeOf, Refusal } from '../method/errors.ts';
import { SHARED_QUEUE } from '../method/vocabulary.ts';
import { isTemporalAway } from './outages.ts';

export interface ScheduleInfo {
  id: string;
  paused: boolean;
  next: Date | null;
  /** The ids of its latest sweeps, oldest first. */
  sweeps: string[];
}

export async function createSchedule(
  client: Client,
  id: string,
  spec: ScheduleSpec,
  workflowType: 'sweep' | 'reap',
  input: object,
): Promise<void> {
  try {
    await client.schedule.create({
      scheduleId: id,
      spec,
      action: {
        type: 'startWorkflow',
        workflowType,
        workflowId: id,
        taskQueue: SHARED_QUEUE,
        args: [input],
      },
      // By default a server that was off for a month would start, and pay for, a sweep that is long overdue.
      policies: { overlap: 'SKIP', catchupWindow: '1 hour' },
    });
  } catch (error) {
    if (isTemporalAway(error)) throw error;
    if (error instanceof ScheduleAlreadyRunning)
      throw new Refusal(`The schedule "${id}" exists; delete it first, or choose another id.`);
    const cause = error instanceof Error ? error.cause : undefined;
    throw new Refusal(`Temporal refuses the schedule (${isGrpcServiceError(cause) ? cause.details : causeOf(error)}).`);
  }
}

export async function listSchedules(client: Client): Promise<ScheduleInfo[]> {
  const schedules: ScheduleInfo[] = [];
  for await (const { scheduleId } of client.schedule.list()) {
    // The list lags behind; a description does not.
    const found = await client.schedule
      .getHandle(scheduleId)
      .describe()
      .catch((error: unknown) => {
        if (!(error instanceof ScheduleNotFoundError)) throw error;
      });
    if (!found || !['sweep', 'reap'].includes(found.action.workflowType)) continue;
    const { paused } = found.state;
    const sweeps = found.info.recentActions.map(({ action }) => action.workflow.workflowId);
    schedules.push({ id: scheduleId, paused, next: paused ? null : (found.info.nextActionTimes[0] ?? null), sweeps });
  }
  return schedules;
}

export const SCHEDULE_ACTIONS = {
  pause: (schedule: ScheduleHandle) => schedule.pause(),
  resume: (schedule: ScheduleHandle) => schedule.unpause(),
  trigger: (schedule: ScheduleHandle) => schedule.trigger('SKIP'),
  delete: (schedule: ScheduleHandle) => schedule.delete(),
};

export async function changeSchedule(client: Client, id: string, action: keyof typeof SCHEDULE_ACTIONS): Promise<void> {
  await SCHEDULE_ACTIONS[action](client.schedule.getHandle(id)).catch((error: unknown) => {
    throw error instanceof ScheduleNotFoundError
      ? new Refusal(`There is no schedule "${id}"; \`proofrun schedule list\` shows them.`)
      : error;
  });
}

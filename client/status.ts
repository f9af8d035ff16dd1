import { type Client, defaultPayloadConverter } from '@temporalio/client';
import { describe, isOpen } from '../activities/temporal.ts';
import { duration } from '../method/wording.ts';
import { type Run, WORKFLOW_TYPES } from '../method/run.ts';
import { trialCount } from '../method/sweep/order.ts';
import { isSweep, type SweepPlan } from '../method/sweep/record.ts';
import { type Heartbeat, isForeground, type Note, type Outcome, type Reason } from '../method/vocabulary.ts';
import { noSuchRun } from '../store/runs.ts';
import type { Store } from '../store/store.ts';
import { historyOf } from './history.ts';

export interface Status {
  id: string;
  label: string;
  /** `abandoned`: the workflow was terminated or lost before the run ended. `lost`: Postgres has lost its record. */
  state: 'running' | 'no worker' | 'abandoned' | 'lost' | 'refused' | Outcome;
  reason: Reason | null;
  startedAt: Date;
  /** The workflow's task queue, while it runs. */
  queue: string | null;
  step: string | null;
  note: Note | null;
  /** Why the step is being tried again. */
  waitingOn: string | null;
}

const IDLE = { reason: null, queue: null, step: null, note: null, waitingOn: null };

export function recordedStatus({ id, plan, ending, createdAt }: Run): Status {
  const reason = ending?.outcome === 'not_measured' ? ending.reason : null;
  return { ...IDLE, id, label: plan.label, state: ending?.outcome ?? 'abandoned', reason, startedAt: createdAt };
}

async function sweepNote(store: Store, { id, plan }: Run<SweepPlan>): Promise<Note> {
  const { done, excluded, running, meanSeconds } = await store.attempts.progress(id, plan.settings.retries);
  const total = trialCount(plan);
  const waves = Math.ceil((total - done) / plan.settings.concurrency);
  const atMost = plan.settings.stopEarly ? 'at most ' : '';
  const parts = [
    `${done} of ${atMost}${total} done`,
    excluded && `${excluded} excluded`,
    running && `${running} running`,
  ];
  const left = meanSeconds && waves && `${atMost}about ${duration(waves * meanSeconds)} left`;
  return { text: [...parts, left].filter(Boolean).join(', ') };
}

/** Needs no worker: the server knows the pending step and its last heartbeat. */
export async function statusOf(client: Client, store: Store, id: string): Promise<Status> {
  // The workflow first: a run closes its record before its workflow ends, so it never looks abandoned in between.
  const workflow = await describe(client, id);
  const found = await store.runs.find(id);
  const history = workflow && !found ? await historyOf(client, id) : undefined;
  // Preflight may have claimed the id just now.
  const run = history?.claimed ? await store.runs.find(id) : found;
  if (workflow && history?.claimed && !run) {
    const queue = isOpen(workflow) ? workflow.taskQueue : null;
    const label = history.ticket?.label ?? workflow.type;
    return { ...IDLE, id, label, state: 'lost', startedAt: workflow.startTime, queue };
  }
  if (!workflow || !isOpen(workflow)) {
    if (run) return recordedStatus(run);
    if (workflow) return { ...IDLE, id, label: workflow.type, state: 'refused', startedAt: workflow.startTime };
    throw noSuchRun(id);
  }

  const queue = workflow.taskQueue;
  const pending = workflow.raw.pendingActivities?.[0];
  const heartbeat = pending?.heartbeatDetails?.payloads?.[0];
  const failure = pending?.lastFailure;
  const served = await store.locks.isServed(run && !isSweep(run) && !isForeground(queue) ? run.plan.host : queue);
  const { text, clock } = (heartbeat && defaultPayloadConverter.fromPayload<Heartbeat | undefined>(heartbeat)) ?? {};
  const ownNote = text === undefined ? null : { text, clock };
  const inTrials = run && isSweep(run) && !/^(preflight|falsify|publish)/.test(pending?.activityType?.name ?? '');
  return {
    id,
    label: run?.plan.label ?? workflow.type,
    state: served ? 'running' : 'no worker',
    reason: null,
    startedAt: run?.createdAt ?? workflow.startTime,
    queue,
    step: inTrials ? 'trials' : (pending?.activityType?.name ?? null),
    note: inTrials ? await sweepNote(store, run) : ownNote,
    waitingOn: (failure?.applicationFailureInfo?.type === 'Outage' && failure.message) || null,
  };
}

/** Open records and open workflows: a run may have either without the other. */
export async function unfinishedIds(client: Client, store: Store): Promise<Set<string>> {
  const ids = new Set((await store.runs.unfinished()).map((run) => run.id));
  const types = Object.values(WORKFLOW_TYPES).map((type) => `'${type}'`);
  const query = `ExecutionStatus = 'Running' and WorkflowType in (${types.join(', ')})`;
  for await (const { workflowId, parentExecution } of client.workflow.list({ query })) {
    if (!parentExecution) ids.add(workflowId);
  }
  return ids;
}

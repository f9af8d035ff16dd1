// What Temporal remembers of a run, for when the store does not have it yet, or no longer.
import { type Client, defaultPayloadConverter } from '@temporalio/client';
import type { Payload } from '@temporalio/common';
import type { Ticket } from '../method/vocabulary.ts';

export interface History {
  workflowType: string;
  input: unknown;
  /** Whether some store has had the run's record. */
  claimed: boolean;
  /** Preflight's answer. */
  ticket?: Ticket;
  /** The names of the steps that were scheduled, and of those that succeeded. */
  begun: Set<string>;
  done: Set<string>;
  /** The ids of the child workflows. */
  trials: string[];
}

const firstOf = (list?: { payloads?: Payload[] | null } | null): unknown =>
  list?.payloads?.[0] && defaultPayloadConverter.fromPayload(list.payloads[0]);

export async function historyOf(client: Client, id: string): Promise<History> {
  const events = (await client.workflow.getHandle(id).fetchHistory()).events ?? [];
  const start = events[0]?.workflowExecutionStartedEventAttributes;
  const stepAt = (eventId: unknown) =>
    events[Number(eventId) - 1]?.activityTaskScheduledEventAttributes?.activityType?.name ?? '';
  const successes = events.flatMap((event) => event.activityTaskCompletedEventAttributes ?? []);
  const preflight = successes.find(({ scheduledEventId }) => stepAt(scheduledEventId).startsWith('preflight'));
  return {
    workflowType: start?.workflowType?.name ?? '',
    input: firstOf(start?.input),
    claimed: Boolean(preflight ?? start?.continuedExecutionRunId),
    ticket: firstOf(preflight?.result) as Ticket | undefined,
    begun: new Set(events.flatMap((event) => event.activityTaskScheduledEventAttributes?.activityType?.name ?? [])),
    done: new Set(successes.map(({ scheduledEventId }) => stepAt(scheduledEventId))),
    trials: events.flatMap(
      (event) => event.childWorkflowExecutionStartedEventAttributes?.workflowExecution?.workflowId ?? [],
    ),
  };
}

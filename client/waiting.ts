// The two waits of a followed run: for its next change, and for a service that is away.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import { ServiceAway } from './outages.ts';

const WATCH_MS = 500;
/** HistoryEventFilterType in Temporal's API. */
const CLOSE_EVENT = 2;

/** Paces the looks at a workflow. A long poll cuts the last pause short; if it breaks, the next pause starts another. */
export function pacer(client: Client, workflowId: string) {
  const { namespace } = client.options;
  const request = { namespace, execution: { workflowId }, waitNewEvent: true, historyEventFilterType: CLOSE_EVENT };
  let poll: { closed: Promise<unknown>; controller: AbortController } | undefined;

  function longPoll() {
    const controller = new AbortController();
    // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- the client does not export this enum
    const ask = () => client.workflowService.getWorkflowExecutionHistory(request);
    const closed = client
      .withAbortSignal(controller.signal, ask)
      .catch(() => sleep(WATCH_MS, undefined, { ref: false }))
      .finally(() => (poll = undefined));
    return { closed, controller };
  }

  return {
    pause: () => Promise.race([(poll ??= longPoll()).closed, sleep(WATCH_MS)]),
    stop: () => poll?.controller.abort(),
  };
}

/** Hears what is wrong, in words that begin a sentence, and null when the wait is over. */
export type OnOutage = (trouble: string | null) => void;

/** Repeats `call` for as long as a service is away. */
export async function patiently<T>(call: () => Promise<T>, onOutage?: OnOutage, signal?: AbortSignal): Promise<T> {
  let awaited: string | undefined;
  for (;;) {
    try {
      const answer = await call();
      if (awaited) onOutage?.(null);
      return answer;
    } catch (error) {
      if (!(error instanceof ServiceAway)) throw error;
      if (error.trouble !== awaited) onOutage?.(error.trouble);
      awaited = error.trouble;
    }
    await sleep(WATCH_MS, undefined, { signal });
  }
}

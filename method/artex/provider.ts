// ARTEX logs a provider's errors and goes on, so a task without a model ends as `timeout`, like one that worked.
import { whoseFault } from '../fault.ts';
import type { Problem } from '../security/record.ts';

/** One or two failed calls at the very end cost the agent nothing, and cancelled ones look the same. */
export const CALLS_OF_AN_OUTAGE = 3;

/** What ARTEX's usage records say of a task. A failed call is counted, with no tokens. */
export interface Meter {
  calls: number;
  outputTokens: number;
  /** The calls that are known to have come after the last answer. */
  unanswered: number;
  /** There was a reading shortly before this one, so `unanswered` misses little. */
  watched: boolean;
}

/** What a task has to show. Only a model's answer can make an intent or a finding. */
export interface Work {
  any: boolean;
  /** The newest intent's worker ended in an error, and the planner made no intent after it. */
  endsBlocked: boolean;
}

const unavailable = (detail: string): Problem => ({ reason: whoseFault('provider_outage').reason, detail });

/** Whether the provider failed a task that ran out of time, with no later call succeeding. */
export function providerFailure(meter: Meter | undefined, work: Work): Problem | undefined {
  // Some providers answer and report no usage, so a count of zero proves nothing where there is work to show.
  if (meter?.outputTokens) {
    if (meter.unanswered >= CALLS_OF_AN_OUTAGE) {
      return unavailable(`ARTEX's model provider left the task's last ${meter.unanswered} calls unanswered.`);
    }
    // The last call was answered, so whatever blocked a worker was not an outage that lasted.
    if (meter.watched && meter.unanswered === 0) return undefined;
  } else if (meter?.calls && !work.any) {
    return unavailable(
      `ARTEX's model provider answered none of the task's ${meter.calls} calls; check the profile's key and balance.`,
    );
  }
  return work.endsBlocked
    ? unavailable("The task's last worker ended in an error, and its model provider was not seen to answer again.")
    : undefined;
}

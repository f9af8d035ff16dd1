// Whose fault it was that an agent's work ended, and what follows from that. Every subject goes through here.
import { AccountRefused, NotMeasured, TaskNotMeasured } from './errors.ts';
import type { Reason } from './vocabulary.ts';

/** The agent had its fair try, however badly it went. */
export const AGENT_CAUSES = [
  'finished',
  'crashed',
  'out_of_time',
  'out_of_turns',
  'out_of_context',
  'out_of_output',
  'out_of_budget',
  'model_refused',
  'malformed_call',
  'wrecked_sandbox',
] as const;
export type AgentCause = (typeof AGENT_CAUSES)[number];

interface Exclusion {
  fault: 'provider' | 'ours';
  reason: Reason;
  /** The next task would meet the same trouble, so the run ends. */
  recurs: boolean;
}

/** A provider's trouble is listed here only once no later call has succeeded. */
const EXCLUSIONS = {
  provider_outage: { fault: 'provider', reason: 'agent_unavailable', recurs: false },
  request_rejected: { fault: 'provider', reason: 'agent_failed', recurs: false },
  out_of_quota: { fault: 'provider', reason: 'agent_unavailable', recurs: true },
  bad_key: { fault: 'provider', reason: 'agent_unavailable', recurs: true },
  unusable_model: { fault: 'ours', reason: 'agent_unavailable', recurs: true },
  missing_agent: { fault: 'ours', reason: 'agent_unavailable', recurs: true },
  missing_solution: { fault: 'ours', reason: 'agent_unavailable', recurs: false },
  gateway_lost: { fault: 'ours', reason: 'gateway_lost', recurs: false },
  agent_busy: { fault: 'ours', reason: 'agent_busy', recurs: true },
  prompt_unsent: { fault: 'ours', reason: 'prompt_unsent', recurs: false },
  never_started: { fault: 'ours', reason: 'agent_never_started', recurs: false },
  unusable_sandbox: { fault: 'ours', reason: 'sandbox_unavailable', recurs: true },
  unwritable_folder: { fault: 'ours', reason: 'sandbox_unavailable', recurs: false },
  sandbox_lost: { fault: 'ours', reason: 'sandbox_unavailable', recurs: false },
  setup_failed: { fault: 'ours', reason: 'setup_failed', recurs: false },
  network_down: { fault: 'ours', reason: 'network_down', recurs: false },
} satisfies Record<string, Exclusion>;
export type ExcusedCause = keyof typeof EXCLUSIONS;

export type Cause = AgentCause | ExcusedCause;

/** Work that counts is graded. Work that does not is not, even if it would pass. */
export type Ruling = { fault: 'agent'; counts: true } | (Exclusion & { counts: false });

const isExcused = (cause: Cause): cause is ExcusedCause => Object.hasOwn(EXCLUSIONS, cause);

export function whoseFault(cause: ExcusedCause): Ruling & { counts: false };
export function whoseFault(cause: Cause): Ruling;
export function whoseFault(cause: Cause): Ruling {
  return isExcused(cause) ? { ...EXCLUSIONS[cause], counts: false } : { fault: 'agent', counts: true };
}

/** What a subject throws when its try does not count. It costs the one task, unless the trouble must recur. */
export function excused(cause: ExcusedCause, message: string): NotMeasured {
  const { fault, reason, recurs } = whoseFault(cause);
  if (!recurs) return new TaskNotMeasured(reason, message);
  return fault === 'provider' ? new AccountRefused(reason, message) : new NotMeasured(reason, message);
}

/** The cause, if work that ended so is graded. Otherwise throws what `excused` gives. */
export function countedOrThrow(cause: Cause, message: string): AgentCause {
  if (isExcused(cause)) throw excused(cause, message);
  return cause;
}

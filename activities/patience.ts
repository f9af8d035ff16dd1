// Weighs the wait that an outside system asks for against what is left of the step's `outageTimeout`.
import { HostFull, Outage, Refusal } from '../method/errors.ts';
import { attemptNumber, backoffMs, patienceLeftMs, setbacksSoFar } from './step.ts';

export const TOO_LONG_A_WAIT = 'That wait is longer than what is left of --outage-timeout.';

export const asksTooLongAWait = ({ retryAfterMs }: Outage): boolean =>
  retryAfterMs !== undefined && retryAfterMs > patienceLeftMs();

/** Undefined for the usual backoff. A shorter wait than that would use up the attempts before their time. */
export const nextRetryDelayMs = ({ retryAfterMs = 0 }: Outage): number | undefined =>
  retryAfterMs > backoffMs(attemptNumber()) ? retryAfterMs : undefined;

/** Preflight has no limit on its attempts, so there the outage is weighed against the setting itself. */
export function finalIfWaitExceeds(outageTimeout: number, error: unknown): unknown {
  if (!(error instanceof Outage) || error instanceof HostFull) return error;
  const leftMs = outageTimeout * 1000 - setbacksSoFar().outageMs;
  if (leftMs <= 0) return new Refusal(error.message);
  return (error.retryAfterMs ?? 0) > leftMs ? new Refusal(`${error.message} ${TOO_LONG_A_WAIT}`) : error;
}

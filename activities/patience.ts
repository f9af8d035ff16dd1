// Weighs the wait that an outside system asks for against what is left of the step's `outageTimeout`.
import { asyncLocalStorage } from '@temporalio/activity';
import { Outage, Refusal } from '../method/errors.ts';
import { LONGEST_BACKOFF } from '../method/vocabulary.ts';
import { attemptNumber } from './step.ts';

export const TOO_LONG_A_WAIT = 'That wait is longer than what is left of --outage-timeout.';

const backoffMs = (attempt: number) => Math.min(2 ** (attempt - 1), LONGEST_BACKOFF) * 1000;

/** A step's patience is a number of attempts, so what is left of it is the sum of the waits between them. */
function patienceLeftMs(): number {
  const attempts = asyncLocalStorage.getStore()?.info.retryPolicy?.maximumAttempts;
  if (!attempts || attempts === Infinity) return Infinity;
  let left = 0;
  for (let attempt = attemptNumber(); attempt < attempts; attempt++) left += backoffMs(attempt);
  return left;
}

export const asksTooLongAWait = ({ retryAfterMs }: Outage): boolean =>
  retryAfterMs !== undefined && retryAfterMs > patienceLeftMs();

/** Undefined for the usual backoff. A shorter wait than that would use up the attempts before their time. */
export const nextRetryDelayMs = ({ retryAfterMs = 0 }: Outage): number | undefined =>
  retryAfterMs > backoffMs(attemptNumber()) ? retryAfterMs : undefined;

/** Preflight has no limit on its attempts, so there the wait is weighed against the setting itself. */
export function finalIfWaitExceeds(outageTimeout: number, error: Error): Error {
  const tooLong = error instanceof Outage && (error.retryAfterMs ?? 0) > outageTimeout * 1000;
  return tooLong ? new Refusal(`${error.message} ${TOO_LONG_A_WAIT}`) : error;
}

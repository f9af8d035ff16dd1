// The one place where a step's error becomes a Temporal failure: a sentence, a type, and whether to try again.
import type { ApplicationFailureOptions } from '@temporalio/common';
import { asksTooLongAWait, nextRetryDelayMs, TOO_LONG_A_WAIT } from '../activities/patience.ts';
import { attemptNumber, backoffMs, isLastAttempt, setbacksSoFar } from '../activities/step.ts';
import { causeOf, HostFull, isBug, NotMeasured, Outage, Refusal } from '../method/errors.ts';
import type { Reason, Setbacks } from '../method/vocabulary.ts';

/** More than one, since a race, or a reply that an outage cut short, can look like a bug once. */
const BUG_TRIES = 3;

export interface Ruling extends ApplicationFailureOptions {
  message: string;
  /** For the next attempt, if there is one. */
  setbacks?: Setbacks;
}

function ruleOnBug(error: unknown, step: string): Ruling {
  const { outageMs, bugsInARow } = setbacksSoFar();
  return {
    message: `proofrun has a bug in its step ${step} (${String(error)}); please report it, with the stack from the log.`,
    type: 'internal_error' satisfies Reason,
    nonRetryable: bugsInARow + 1 >= BUG_TRIES || isLastAttempt(),
    nextRetryDelay: '1 second',
    setbacks: { outageMs, bugsInARow: bugsInARow + 1 },
  };
}

function ruleOnOutage(outage: Outage): Ruling {
  const { message } = outage;
  if (asksTooLongAWait(outage)) return { message: `${message} ${TOO_LONG_A_WAIT}`, type: 'Outage', nonRetryable: true };

  const nextRetryDelay = nextRetryDelayMs(outage);
  // The wait as planned and not as it turns out, so that time without a worker costs nothing.
  const waitMs = outage instanceof HostFull ? 0 : (nextRetryDelay ?? backoffMs(attemptNumber()));
  const setbacks = { outageMs: setbacksSoFar().outageMs + waitMs, bugsInARow: 0 };
  return { message, type: 'Outage', nonRetryable: isLastAttempt(), nextRetryDelay, setbacks };
}

export function ruleOn(error: unknown, step: string): Ruling {
  if (error instanceof NotMeasured) return { message: error.message, type: error.reason, nonRetryable: true };
  if (error instanceof Refusal) return { message: error.message, type: 'Refusal', nonRetryable: true };
  if (isBug(error)) return ruleOnBug(error, step);
  return ruleOnOutage(error instanceof Outage ? error : new Outage(causeOf(error)));
}

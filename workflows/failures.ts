import {
  ActivityFailure,
  ApplicationFailure,
  CancellationScope,
  CancelledFailure,
  isCancellation,
  patched,
  TimeoutFailure,
} from '@temporalio/workflow';
import { type Ending, printable, REASONS } from '../method/vocabulary.ts';
import { STEPS, type StepName } from './steps.ts';

export const isHostAway = (error: unknown): boolean =>
  error instanceof ActivityFailure &&
  error.cause instanceof TimeoutFailure &&
  error.cause.timeoutType === 'SCHEDULE_TO_START';

/** Temporal wraps a step's failure in "Activity task failed"; the cause is what a person needs. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause ? messageOf(error.cause) : error.message;
}

/** A step whose worker is dead cannot confirm a cancellation, and times out instead. */
export const wasCancelled = (error: unknown): boolean =>
  isCancellation(error) || (error instanceof ActivityFailure && CancellationScope.current().consideredCancelled);

/**
 * A step may finish although it was cancelled, and then only the start of the next one throws. Call this wherever no
 * step follows: a workflow that ends or continues as new forgets the request.
 */
export function throwIfCancelled(): void {
  if (CancellationScope.current().consideredCancelled && patched('cancel-sticks')) {
    throw new CancelledFailure('The workflow was cancelled.');
  }
}

/** What a failed step means for its run. A bug in workflow code is thrown on, so that the run waits for a fix. */
export function endingOf(error: unknown): Ending {
  if (wasCancelled(error)) return { outcome: 'cancelled' };
  if (!(error instanceof ActivityFailure)) throw error;
  if (isHostAway(error)) {
    return { outcome: 'not_measured', reason: 'host_away', detail: "The run's host did not come back in time." };
  }
  const type = error.cause instanceof ApplicationFailure ? error.cause.type : undefined;
  const reason = REASONS.find((known) => known === type) ?? STEPS[error.activityType as StepName].blames ?? 'refused';
  return { outcome: 'not_measured', reason, detail: messageOf(error) };
}

/** Ends the workflow. Without a stack, the cause is all that the Temporal UI shows. */
export const failure = (message: string, type: string, ...details: unknown[]): ApplicationFailure =>
  Object.assign(ApplicationFailure.nonRetryable(printable(message), type, ...details), { stack: '' });

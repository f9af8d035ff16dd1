import { ApplicationFailure, CancelledFailure, type Context } from '@temporalio/activity';
import type { ActivityInterceptorsFactory } from '@temporalio/worker';
import { asksTooLongAWait, nextRetryDelayMs, TOO_LONG_A_WAIT } from '../activities/patience.ts';
import { beat, endWaitsOn } from '../activities/step.ts';
import { causeOf, NotMeasured, Outage, redact, Refusal } from '../method/errors.ts';

/** A cancellation reaches a step only in the answer to a heartbeat. */
const HEARTBEAT_MS = 1000;

/** The one place where an error becomes a Temporal failure: a sentence, and whether to try again. */
function failureOf(error: unknown, secrets: readonly string[]): ApplicationFailure {
  const message = redact(causeOf(error), secrets);
  if (error instanceof NotMeasured) return ApplicationFailure.nonRetryable(message, error.reason);
  if (error instanceof Refusal) return ApplicationFailure.nonRetryable(message, 'Refusal');
  if (!(error instanceof Outage)) return ApplicationFailure.create({ message, type: 'Outage' });
  if (asksTooLongAWait(error)) return ApplicationFailure.nonRetryable(`${message} ${TOO_LONG_A_WAIT}`, 'Outage');
  return ApplicationFailure.create({ message, type: 'Outage', nextRetryDelay: nextRetryDelayMs(error) });
}

const handover = () =>
  ApplicationFailure.create({ message: 'The worker was stopped.', type: 'Handover', nextRetryDelay: 100 });

/** Makes every step heartbeat, log and yield to a drain, and keeps secrets out of its failures. */
export const stepInterceptor =
  (secrets: readonly string[], draining: AbortSignal): ActivityInterceptorsFactory =>
  (context: Context) => ({
    inbound: {
      async execute(input, next) {
        const heart = setInterval(() => beat(context), HEARTBEAT_MS);
        const release = endWaitsOn(context, draining);
        const began = Date.now();
        try {
          const result = await next(input);
          context.log.info('Step done', { ms: Date.now() - began });
          return result;
        } catch (error) {
          if (context.cancellationDetails?.cancelRequested) throw new CancelledFailure('The step was cancelled.');
          const decided = error instanceof NotMeasured || error instanceof Refusal;
          const interrupted = context.cancellationSignal.aborted || (draining.aborted && !decided);
          // The stack would only show this file.
          throw Object.assign(interrupted ? handover() : failureOf(error, secrets), { stack: '' });
        } finally {
          clearInterval(heart);
          release();
        }
      },
    },
  });

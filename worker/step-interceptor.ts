import { ApplicationFailure, CancelledFailure, type Context } from '@temporalio/activity';
import type { ActivityInterceptorsFactory } from '@temporalio/worker';
import { beat } from '../activities/step.ts';
import { causeOf, NotMeasured, Outage, Refusal } from '../method/errors.ts';
import { redact } from './settings.ts';

/** A cancellation reaches a step only in the answer to a heartbeat. */
const HEARTBEAT_MS = 1000;

/** The one place where an error becomes a Temporal failure: a sentence, and whether to try again. */
function failureOf(error: unknown, secrets: readonly string[]): ApplicationFailure {
  const message = redact(causeOf(error), secrets);
  if (error instanceof NotMeasured) return ApplicationFailure.nonRetryable(message, error.reason);
  if (error instanceof Refusal) return ApplicationFailure.nonRetryable(message, 'Refusal');
  const nextRetryDelay = error instanceof Outage ? error.retryAfterMs : undefined;
  return ApplicationFailure.create({ message, type: 'Outage', nextRetryDelay });
}

/** Makes every step heartbeat, and keeps secrets out of its failures. */
export const stepInterceptor =
  (secrets: readonly string[]): ActivityInterceptorsFactory =>
  (context: Context) => ({
    inbound: {
      async execute(input, next) {
        const heart = setInterval(() => beat(context), HEARTBEAT_MS);
        try {
          return await next(input);
        } catch (error) {
          if (context.cancellationSignal.aborted) throw new CancelledFailure('The step was interrupted.');
          throw failureOf(error, secrets);
        } finally {
          clearInterval(heart);
        }
      },
    },
  });

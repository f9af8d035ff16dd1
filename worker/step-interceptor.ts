import { ApplicationFailure, CancelledFailure, type Context } from '@temporalio/activity';
import type { ActivityInterceptorsFactory } from '@temporalio/worker';
import { beat, endWaitsOn } from '../activities/step.ts';
import { isBug, NotMeasured, redact, Refusal } from '../method/errors.ts';
import { printable } from '../method/vocabulary.ts';
import { BUG_MESSAGE } from './logger.ts';
import { ruleOn } from './retry-rules.ts';

/** A cancellation reaches a step only in the answer to a heartbeat. */
const HEARTBEAT_MS = 1000;

function failureOf(context: Context, error: unknown, secrets: readonly string[]): ApplicationFailure {
  const { setbacks, message, ...options } = ruleOn(error, context.info.activityType);
  const safe = (text: string) => printable(redact(text, secrets));
  // Any other stack would only show this file.
  const stack = isBug(error) && error instanceof Error ? safe(error.stack ?? '') : '';
  if (stack) context.log[options.nonRetryable ? 'error' : 'warn'](BUG_MESSAGE, { stack });
  if (setbacks) beat(context, setbacks);
  return Object.assign(ApplicationFailure.create({ ...options, message: safe(message) }), { stack });
}

const handover = () =>
  Object.assign(
    ApplicationFailure.create({ message: 'The worker was stopped.', type: 'Handover', nextRetryDelay: 100 }),
    { stack: '' },
  );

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
          throw interrupted ? handover() : failureOf(context, error, secrets);
        } finally {
          clearInterval(heart);
          release();
        }
      },
    },
  });

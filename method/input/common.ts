import { LIMITS } from '../limits.ts';
import { seconds, text } from './fields.ts';

export const DEFAULT_OUT_ROOT = 'benchmark-results';

export const runId = () =>
  text()
    .max(LIMITS.runIdLength, `must be at most ${LIMITS.runIdLength} characters`)
    .refine((id) => !/[\p{Cc}\p{Surrogate}]/u.test(id), 'must not hold control characters');

/** Settings that every kind of run has. */
export const commonFields = {
  runId: runId().optional().describe('the workflow id; repeating it attaches to that run'),
  outRoot: text().default(DEFAULT_OUT_ROOT).describe('folder for result files'),
  outageTimeout: seconds().default(3600).describe('seconds that a step waits out an outage'),
  hostTimeout: seconds().default(86400).describe('seconds that a shared run waits for its host'),
};

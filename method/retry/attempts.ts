// How the attempts at one run refer to each other.
import { z } from 'zod';
import { type Ending, OUTCOMES, REASONS, type RedoWork } from '../vocabulary.ts';
import { shellWord } from '../wording.ts';

const earlierAttempt = z.object({
  run_id: z.string(),
  outcome: z.enum(OUTCOMES),
  reason: z.enum(REASONS).nullable(),
});

export const earlierAttempts = z
  .array(earlierAttempt)
  .optional()
  .describe('of a run that was retried, oldest first; what they measured is part of this result');

/** In the plan of whatever `retry` has begun. */
export interface RetryPlan {
  work: RedoWork;
  /** Empty for a sweep, whose trials have their own. */
  earlier: z.output<typeof earlierAttempt>[];
}

/** For the attempt after the one that is kept as `runId`. */
export function retryAfter(previous: RetryPlan | undefined, runId: string, ending: Ending, work: RedoWork): RetryPlan {
  const reason = ending.outcome === 'not_measured' ? ending.reason : null;
  return { work, earlier: [...(previous?.earlier ?? []), { run_id: runId, outcome: ending.outcome, reason }] };
}

export function retryWarnings(retry: RetryPlan | undefined): string[] {
  if (!retry) return [];
  const earlier = retry.earlier.map(
    ({ run_id, outcome, reason }) => `\`proofrun report ${shellWord(run_id)}\` (${reason ?? outcome})`,
  );
  return [`This run was retried, and only what had not been measured was done again. Before: ${earlier.join(', ')}.`];
}

import type { NativeCheckpoints } from '../native/record.ts';
import type { ArtexCheckpoints } from '../security/record.ts';
import type { Ending } from '../vocabulary.ts';

/**
 * `again` starts afresh, and `regrade` puts the stored evidence to the judge once more; a sweep does those by itself.
 * `asked` is `proofrun retry`: it goes on from what was measured, however many tries the trial has had.
 */
export type Retry = 'again' | 'regrade' | 'asked';

const reasonOf = (ending: Ending) => (ending.outcome === 'not_measured' ? ending.reason : undefined);

/**
 * If we cannot tell whether the agent started, assume that it did. A second try would pay for it twice, and would let
 * a failing agent pick its best.
 */
function agentMayHaveStarted(ending: Ending, saved: Partial<ArtexCheckpoints>): boolean {
  // Nothing was ever sent to the subject.
  if (!saved.taskIntent) return false;
  // We saw it work.
  if (saved.taskStartedAt !== undefined) return true;
  // The cleanup found a task that nobody had followed.
  if (saved.taskUnconfirmed) return true;
  // The cleanup did not get through, so a task may be running now.
  if (!saved.taskStopped) return true;
  // The cleanup looked for a task and found none.
  if (!saved.task) return false;
  // There was a task, which is cleared only by our having watched it never start.
  return reasonOf(ending) !== 'agent_never_started';
}

/** Grading may be tried again if it gave no verdicts, unless the judge was one of the models under test. */
export function regradeRetry(ending: Ending, { verdicts }: Partial<ArtexCheckpoints>): Retry | null {
  if (ending.outcome === 'measured' || verdicts || reasonOf(ending) === 'self_judge') return null;
  return 'regrade';
}

export function securityRetry(ending: Ending, saved: Partial<ArtexCheckpoints>, hasJudge: boolean): Retry | null {
  if (ending.outcome === 'measured') return null;
  if (saved.fair) return hasJudge ? regradeRetry(ending, saved) : null;
  // That challenge would ignore its flag the next time too.
  if (reasonOf(ending) === 'flag_not_planted') return null;
  return agentMayHaveStarted(ending, saved) ? null : 'again';
}

/** A fresh start would run every task again, so none may have reached the agent, in this attempt or in one before. */
export function nativeRetry(ending: Ending, saved: Partial<NativeCheckpoints>): Retry | null {
  const agentBegan = Object.keys(saved).some((name) => name.endsWith(' prepared'));
  const hasCarriedRows = saved.earlierSandbox !== undefined;
  return ending.outcome === 'measured' || agentBegan || hasCarriedRows ? null : 'again';
}

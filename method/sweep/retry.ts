import type { ArtexCheckpoints } from '../security/record.ts';
import type { Ending } from '../vocabulary.ts';

/** `again` starts afresh; `regrade` puts the stored evidence to the judge once more. */
export type Retry = 'again' | 'regrade';

/** In any doubt it did: a second try would pay twice, and would let a failing agent pick its best. */
function agentBegan(
  ending: Ending,
  { taskIntent, task, taskStartedAt, taskStopped, taskUnconfirmed }: Partial<ArtexCheckpoints>,
): boolean {
  if (!taskIntent) return false;
  if (taskStartedAt ?? taskUnconfirmed ?? !taskStopped) return true;
  return task !== undefined && !(ending.outcome === 'not_measured' && ending.reason === 'agent_never_started');
}

export function artexRetry(ending: Ending, saved: Partial<ArtexCheckpoints>, judged: boolean): Retry | null {
  if (ending.outcome === 'measured') return null;
  const reason = ending.outcome === 'not_measured' ? ending.reason : undefined;
  if (saved.fair) return judged && !saved.verdicts && reason !== 'self_judge' ? 'regrade' : null;
  // That challenge would ignore its flag the next time too.
  return reason === 'flag_not_planted' || agentBegan(ending, saved) ? null : 'again';
}

/** A native run's agent began if any task was prepared for it. */
export const nativeRetry = (ending: Ending, checkpointNames: readonly string[]): Retry | null =>
  ending.outcome === 'measured' || checkpointNames.some((name) => name.endsWith(' prepared')) ? null : 'again';

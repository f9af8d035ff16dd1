// The life of one trial, as a decision over its last attempt.
import type { Ending, Outcome } from '../vocabulary.ts';
import { scoresItsCase } from './measures.ts';
import type { Observation } from './observation.ts';
import type { Retry } from './retry.ts';

export interface LastAttempt {
  /** From 1. */
  number: number;
  runId: string;
  /** The run whose evidence this attempt grades, in place of running an agent. */
  regrades: string | null;
  /** Its run got through preflight, and so has a record. */
  claimed: boolean;
  /** How its run ended. Null while it runs, and if it was refused or terminated. */
  ending: Ending | null;
  /** The sweep has settled it: `retry` is decided. */
  ended: boolean;
  retry: Retry | null;
}

/** The attempt whose workflow has just closed, and the failure that it closed with. */
export interface Closed {
  runId: string;
  failure?: string;
}

export type Move =
  /** Record a new attempt, and start it. */
  | { kind: 'begin'; number: number; regrades: string | null }
  /** Record a new attempt that takes over what `after` measured, and start it. */
  | { kind: 'continue'; after: LastAttempt; ending: Ending }
  /** Start the recorded attempt's workflow, which goes on from its checkpoints. */
  | { kind: 'resume'; attempt: LastAttempt }
  /** Decide from the run's checkpoints whether it may be tried again. Another move follows. */
  | { kind: 'settle'; attempt: LastAttempt; ending: Ending }
  /** Settle an attempt that never got through preflight, and so cost nothing. Another move follows. */
  | { kind: 'settle refused'; runId: string; retry: Retry; refusal: string }
  | { kind: 'finish' };

export const mayRetry = ({ retry, number }: LastAttempt, retries: number): boolean =>
  retry === 'asked' || (retry !== null && number <= retries);

function moveOfUnsettled(attempt: LastAttempt, closed?: Closed): Move {
  const { runId, ending, claimed, regrades } = attempt;
  if (ending) return { kind: 'settle', attempt, ending };
  if (closed?.runId !== runId) return { kind: 'resume', attempt };
  // Someone terminated it. It stays unsettled and keeps its task, for `reap` or for a repeat of the sweep.
  if (claimed) return { kind: 'finish' };
  const refusal = closed.failure ?? 'It ended before it began.';
  return { kind: 'settle refused', runId, retry: regrades ? 'regrade' : 'again', refusal };
}

export function nextMove(last: LastAttempt | undefined, retries: number, closed?: Closed): Move {
  if (!last) return { kind: 'begin', number: 1, regrades: null };
  if (!last.ended) return moveOfUnsettled(last, closed);

  // Whoever has just cancelled a trial does not want it back. A later repeat of the sweep may try it again.
  const justCancelled = closed !== undefined && last.ending?.outcome === 'cancelled';
  if (justCancelled || !mayRetry(last, retries)) return { kind: 'finish' };
  if (last.retry === 'asked' && last.ending) return { kind: 'continue', after: last, ending: last.ending };
  const regrades = last.regrades ?? (last.retry === 'regrade' ? last.runId : null);
  return { kind: 'begin', number: last.number + 1, regrades };
}

/** Whether the move would set an agent to work, which an arm that has stopped no longer needs. */
export const paysAgain = (move: Move): boolean =>
  move.kind === 'continue' || (move.kind === 'begin' && move.regrades === null);

/** For the sweep's own rules, a trial that lost one task but scored the others was measured. */
export function outcomeInSweep(last?: { ending: Ending | null; observation: Observation | null }): Outcome {
  const outcome = last?.ending?.outcome ?? 'not_measured';
  return outcome === 'not_measured' && last?.observation && scoresItsCase(last.observation) ? 'measured' : outcome;
}

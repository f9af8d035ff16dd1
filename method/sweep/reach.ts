// What gap a sweep can see, worked out before it runs.
import { ALPHA, tCritical } from '../stats/difference.ts';
import { fisherMidP } from '../stats/fisher.ts';
import { round, sum } from '../stats/numbers.ts';
import { errorOfGap, visibleGap } from '../stats/round-scores.ts';
import { alphaAt, FIRST_LOOK } from '../stats/sequential.ts';
import type { SweepSettings } from './input.ts';
import { FEWEST_RUNS } from './measures.ts';
import { designOf } from './stopping.ts';

/** Each is null where even a gap of 1 would not do. */
export interface Reach {
  /** The true gap that shows four times in five, if every result is a coin toss of its own. */
  if_results_vary: number | null;
  /** The smallest gap that gets a verdict, if every round of an arm scores the same. */
  if_results_are_steady: number | null;
}

/**
 * `itemsPerCase` counts each case's tasks or entries, and 1 for a flag. A baseline is taken to have as many runs.
 * Undefined where there is nothing to compare, or too few rounds to go by.
 */
export function reachOf(settings: SweepSettings, itemsPerCase: readonly number[]): Reach | undefined {
  const { arms, baseline, replicates, stopEarly } = settings;
  // The looks ignore a baseline, which may therefore meet no more rounds than the first look did.
  const rounds = stopEarly && baseline ? FIRST_LOOK : replicates;
  const comparisons = Object.keys(arms).length - (baseline ? 0 : 1);
  if (comparisons === 0 || rounds < FEWEST_RUNS) return undefined;

  const sequential = stopEarly && !baseline;
  const alpha = sequential ? alphaAt(rounds, designOf(settings)) : ALPHA / comparisons;
  const cases = itemsPerCase.length;
  const step = 1 / (cases * Math.min(...itemsPerCase));
  const varying = { rounds, step, variance: sum(itemsPerCase.map((items) => 0.25 / items)) / cases ** 2 };
  const steady = errorOfGap({ rounds, step, variance: 0 }, { rounds, step, variance: 0 });
  const possible = (gap: number) => (gap <= 1 ? round(gap, 3) : null);
  const ifVarying = possible(visibleGap(varying, varying, alpha));

  // One flag or task has an exact test, and its steady arms can differ only as always does from never.
  if (step === 1 && !sequential) {
    const alwaysToNever = round(fisherMidP(rounds, rounds, 0, rounds), 6) <= alpha ? 1 : null;
    return { if_results_vary: ifVarying, if_results_are_steady: alwaysToNever };
  }
  return { if_results_vary: ifVarying, if_results_are_steady: possible(tCritical(steady.df, alpha) * steady.se) };
}

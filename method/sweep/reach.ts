// What gap a sweep can see, worked out before it runs.
import { ALPHA, tCritical } from '../stats/difference.ts';
import { round, sum } from '../stats/numbers.ts';
import { errorOfGap, visibleGap } from '../stats/round-scores.ts';
import { alphaAt } from '../stats/sequential.ts';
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
  const { arms, baseline, replicates: rounds, stopEarly } = settings;
  const comparisons = Object.keys(arms).length - (baseline ? 0 : 1);
  if (comparisons === 0 || rounds < FEWEST_RUNS) return undefined;

  const alpha = stopEarly && !baseline ? alphaAt(rounds, designOf(settings)) : ALPHA / comparisons;
  const cases = itemsPerCase.length;
  const step = 1 / (cases * Math.min(...itemsPerCase));
  const varying = { rounds, step, variance: sum(itemsPerCase.map((items) => 0.25 / items)) / cases ** 2 };
  const steady = errorOfGap({ rounds, step, variance: 0 }, { rounds, step, variance: 0 });
  const possible = (gap: number) => (gap <= 1 ? round(gap, 3) : null);
  return {
    if_results_vary: possible(visibleGap(varying, varying, alpha)),
    if_results_are_steady: possible(tCritical(steady.df, alpha) * steady.se),
  };
}

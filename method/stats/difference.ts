import jstat from 'jstat';
import { clamp } from './numbers.ts';
import type { Interval } from './wilson.ts';

/** How often a single test may call equal arms different. */
export const ALPHA = 0.05;

/** The first rate or mean less the second, its 95% interval, and the two-sided p-value of "no difference". */
export interface Difference {
  estimate: number;
  interval: Interval;
  p: number;
}

/** The multiplier of a two-sided interval that misses with the chance `alpha`. */
export const tCritical = (df: number, alpha = ALPHA): number => -jstat.studentt.inv(alpha / 2, df);

/** For a difference of values that lie between 0 and 1. */
export const around = (estimate: number, half: number): Interval => [
  clamp(estimate - half, -1, 1),
  clamp(estimate + half, -1, 1),
];

/** Student's interval and test. */
export function tDifference(estimate: number, standardError: number, df: number, alpha = ALPHA): Difference {
  return {
    estimate,
    interval: around(estimate, tCritical(df, alpha) * standardError),
    p: 2 * jstat.studentt.cdf(-Math.abs(estimate) / standardError, df),
  };
}

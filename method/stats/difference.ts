import jstat from 'jstat';
import { clamp } from './numbers.ts';
import type { Interval } from './wilson.ts';

/** The first rate or mean less the second, its 95% interval, and the two-sided p-value of "no difference". */
export interface Difference {
  estimate: number;
  interval: Interval;
  p: number;
}

/** The multiplier of a two-sided 95% interval. */
export const t95 = (df: number): number => jstat.studentt.inv(0.975, df);

/** Student's interval and test, for a difference of values that lie between 0 and 1. */
export function tDifference(estimate: number, standardError: number, df: number): Difference {
  const half = t95(df) * standardError;
  return {
    estimate,
    interval: [clamp(estimate - half, -1, 1), clamp(estimate + half, -1, 1)],
    p: 2 * jstat.studentt.cdf(-Math.abs(estimate) / standardError, df),
  };
}

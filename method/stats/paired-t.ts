import { type Difference, tDifference } from './difference.ts';
import { mean, sum, variance } from './numbers.ts';
import type { RunEffect } from './run-effect.ts';

/**
 * The paired t interval over one difference for each task. Null if they are all equal, which is not certainty.
 * Where tasks share runs, the runs' effects widen it, with Satterthwaite's degrees of freedom.
 */
export function pairedT(
  differences: readonly number[],
  effects: readonly RunEffect[] = [],
  alpha?: number,
): Difference | null {
  const [n, spread] = [differences.length, variance(differences)];
  if (spread === 0) return null;
  const parts = [{ variance: spread / n, df: n - 1 }, ...effects];
  const total = sum(parts.map((part) => part.variance));
  const df = total ** 2 / sum(parts.map((part) => part.variance ** 2 / part.df));
  return tDifference(mean(differences), Math.sqrt(total), Math.min(df, n - 1), alpha);
}

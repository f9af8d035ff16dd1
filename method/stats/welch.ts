import { type Difference, tDifference } from './difference.ts';
import { mean, variance } from './numbers.ts';

/**
 * Welch's interval for the mean of `a` less that of `b`, two independent sets of scores. Equal scores are not
 * certainty: a side without variance is given the other's, and if neither has any the result is null.
 */
export function welch(a: readonly number[], b: readonly number[]): Difference | null {
  const gap = mean(a) - mean(b);
  const [spreadA, spreadB] = [variance(a), variance(b)];
  if (spreadA === 0 && spreadB === 0) return null;
  if (spreadA === 0 || spreadB === 0) {
    const standardError = Math.sqrt((spreadA + spreadB) * (1 / a.length + 1 / b.length));
    return tDifference(gap, standardError, (spreadA ? a : b).length - 1);
  }
  const [partA, partB] = [spreadA / a.length, spreadB / b.length];
  const df = (partA + partB) ** 2 / (partA ** 2 / (a.length - 1) + partB ** 2 / (b.length - 1));
  return tDifference(gap, Math.sqrt(partA + partB), df);
}

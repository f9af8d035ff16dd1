import { tCritical } from './difference.ts';
import { clamp, sum } from './numbers.ts';
import { type Interval, wilsonAt } from './wilson.ts';

/**
 * The 95% interval of a rate whose yes/no results come in clusters, such as the entries of one run. It is Wilson's at
 * the sample size that the cluster-robust standard error implies, with Student's quantile. One cluster gives none.
 * `unseen` is squared error that all clusters share, and so cannot show.
 */
export function clusteredWilson(clusters: readonly { hits: number; n: number }[], unseen = 0): Interval | null {
  const count = clusters.length;
  if (count < 2) return null;
  const total = sum(clusters.map(({ n }) => n));
  const p = sum(clusters.map(({ hits }) => hits)) / total;
  const squaredError = ((count / (count - 1)) * sum(clusters.map(({ hits, n }) => (hits - n * p) ** 2))) / total ** 2;
  const effective = p === 0 || p === 1 ? count : clamp((p * (1 - p)) / (squaredError + unseen), count, total);
  return wilsonAt(p, effective, tCritical(count - 1));
}

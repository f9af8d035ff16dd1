import { tCritical } from './difference.ts';
import { clamp, mean, variance } from './numbers.ts';
import { type Interval, wilsonAt } from './wilson.ts';

/**
 * The 95% interval of the mean of independent scores between 0 and 1. One score gives none.
 * Equal scores are not certainty: they get Wilson's interval, which allows the most variance that such scores can have.
 * `unseen` is squared error that all scores share, and so cannot show.
 */
export function tInterval(scores: readonly number[], unseen = 0): Interval | null {
  const n = scores.length;
  if (n < 2) return null;
  const [centre, spread] = [mean(scores), variance(scores)];
  if (spread === 0) return wilsonAt(centre, n);
  const half = tCritical(n - 1) * Math.sqrt(spread / n + unseen);
  return [clamp(centre - half, 0, 1), clamp(centre + half, 0, 1)];
}

import { ALPHA } from '../stats/difference.ts';
import type { StopReason } from '../stats/sequential.ts';
import type { Interval } from '../stats/wilson.ts';
import { FEWEST_RUNS } from '../sweep/measures.ts';
import type { Contrast } from './contrast.ts';

export const VERDICTS = ['better', 'worse', 'cannot_tell', 'equivalent'] as const;
export type ComparisonVerdict = (typeof VERDICTS)[number];

const isWithin = ([low, high]: Interval, margin: number) => -margin < low && high < margin;

/** A difference that is shown comes first, even if it lies within the margin. */
export function verdictOf(
  { interval95, anecdote, rounds = 0 }: Contrast,
  p: number,
  margin: number,
): ComparisonVerdict {
  if (anecdote) return 'cannot_tell';
  const [low, high] = interval95;
  if (p <= ALPHA && low > 0) return 'better';
  if (p <= ALPHA && high < 0) return 'worse';
  return rounds >= FEWEST_RUNS && isWithin(interval95, margin) ? 'equivalent' : 'cannot_tell';
}

export const verdictOfStop = (stop: StopReason | null): ComparisonVerdict =>
  stop === null || stop === 'cap' || stop === 'futile' ? 'cannot_tell' : stop;

/** Whether the excluded results, at their most unfavourable, would leave no difference of the kind that was found. */
export function couldBeReversed(verdict: ComparisonVerdict, withExcluded: Interval | null, margin: number): boolean {
  if (!withExcluded) return false;
  switch (verdict) {
    case 'better':
      return withExcluded[0] <= 0;
    case 'worse':
      return withExcluded[1] >= 0;
    case 'equivalent':
      return !isWithin(withExcluded, margin);
    case 'cannot_tell':
      return false;
  }
}

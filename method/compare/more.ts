import { z } from 'zod';
import { round, sum } from '../stats/numbers.ts';
import { type Spread, visibleGap } from '../stats/round-scores.ts';
import { FEWEST_RUNS } from '../sweep/measures.ts';
import type { Scores } from './scores.ts';

export const more = z.object({
  count: z.int(),
  of: z.enum(['runs', 'tasks']).describe('runs of every case on each side; only version 0.1.0 asked for tasks'),
  gap: z.number().describe('the true difference that so many would show four times in five'),
});
export type More = z.output<typeof more>;

/** Tried in turn when the gap that was seen is smaller than the first: chasing noise would ask for thousands of runs. */
const GAPS = [0.1, 0.05, 0.02, 0.01, 0.005, 0.001];

/** For a side with too few rounds to tell: that of independent yes/no results, at rates drawn towards a half. */
const guessedVariance = ({ items }: Scores) =>
  sum(
    items.map(({ a, b }) => {
      const rate =
        (a.mean * a.samples.length + b.mean * b.samples.length + 1) / (a.samples.length + b.samples.length + 2);
      return a.weight ** 2 * rate * (1 - rate);
    }),
  );

/** The least whole number for which a condition holds that stays true from there on. */
function least(holds: (count: number) => boolean): number {
  let [tooFew, enough] = [-1, 1];
  while (!holds(enough)) [tooFew, enough] = [enough, 2 * enough];
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2);
    if (holds(middle)) enough = middle;
    else tooFew = middle;
  }
  return enough;
}

/** A rough guide to what would settle a comparison that cannot tell. `alpha` is the level that it has to meet. */
export function moreNeeded(scores: Scores, alpha: number): More {
  const step = scores.items.reduce((most, { a }) => Math.max(most, a.weight), 0);
  const guessed = guessedVariance(scores);

  function lacking(gap: number): number {
    // Rounds that have not varied yet will, if the gap is real: it is made of results that go the other way.
    const ofTheGap = (step * gap * (1 - gap)) / 2;
    const after = ({ rounds, variance }: Spread, count: number) => ({
      rounds: rounds + count,
      variance: Math.max(rounds < FEWEST_RUNS ? guessed : variance, ofTheGap),
      step,
    });
    return least((count) => {
      const [a, b] = [after(scores.a.spread, count), after(scores.b.spread, count)];
      return Math.min(a.rounds, b.rounds) >= FEWEST_RUNS && visibleGap(a, b, alpha) <= gap;
    });
  }

  const seen = round(Math.abs(scores.b.value - scores.a.value));
  const gaps = GAPS.every((gap) => seen >= gap) ? [seen, ...GAPS] : GAPS;
  const gap = gaps.find((item) => lacking(item) > 0) ?? Math.min(...GAPS);
  return { count: lacking(gap), of: 'runs', gap };
}

import { z } from 'zod';
import { distinct } from '../group.ts';
import { interval } from '../security/tally.ts';
import { round, roundInterval, sum } from '../stats/numbers.ts';
import { type Measure, MEASURES, type Sample } from '../sweep/measures.ts';
import type { WeighedItem } from '../sweep/weights.ts';
import { DESIGNS, differenceOnOthers, differenceOnThese } from './design.ts';
import { more, moreNeeded } from './more.ts';
import type { Shared } from './pairs.ts';
import { scoresOf } from './scores.ts';

export const item = z.object({
  case: z.string(),
  id: z.string().describe('the entry or task; empty for a flag'),
  title: z.string().optional().describe("an entry's"),
});
const tally = z.object({ value: z.number(), total: z.number(), n: z.int() });
const change = item.extend({ a: tally, b: tally });
const standing = tally.extend({ value: z.number().describe('each case weighs the same'), runs: z.int() });

/** Two sides on one measure, over what both measured. */
export const contrast = z.object({
  measure: z.enum(MEASURES),
  design: z.enum(DESIGNS),
  cases: z.int(),
  tasks: z.int().describe('tasks or targets that both sides measured'),
  rounds: z.int().optional().describe('of the side that has fewer'),
  a: standing,
  b: standing,
  difference: z.number().describe('B less A'),
  interval95: z.tuple([z.number(), z.number()]).describe('for more runs on these same tasks or targets'),
  interval95_like_these: interval.optional().describe('for other tasks or targets like these'),
  p: z.number().nullable().describe('null for a sequential design'),
  anecdote: z.boolean().describe('too few runs for any verdict'),
  more,
  gained: z.array(change).describe('the largest change first'),
  lost: z.array(change),
  only_in_a: z.array(item),
  only_in_b: z.array(item),
});
export type Contrast = z.output<typeof contrast>;

function named({ case: name, item: id, run }: Sample) {
  const title = run.entries.find((entry) => entry.id === id)?.title;
  return { case: name, id, ...(title && { title }) };
}

const tallyOf = ({ samples, mean }: Pick<WeighedItem, 'mean'> & { samples: Sample[] }) => ({
  value: round(mean),
  total: round(sum(samples.map(({ value }) => value))),
  n: samples.length,
});

export interface Levels {
  /** At which the verdict is tested, and so what further runs would have to meet. */
  verdict: number;
  /** Of the interval for tasks like these, if not the usual. */
  others?: number;
}

export function contrastOf(shared: Shared, measure: Measure, levels: Levels): Contrast {
  const scores = scoresOf(shared);
  const {
    design,
    estimate,
    interval: [low, high],
    p,
    anecdote,
  } = differenceOnThese(scores, measure);
  const standingOf = ({ samples, value }: typeof scores.a) => ({
    ...tallyOf({ samples, mean: value }),
    runs: distinct(samples.map((sample) => sample.run)).length,
  });
  const changes = scores.items
    .map(({ a, b }) => ({ ...named(a.samples[0]), a: tallyOf(a), b: tallyOf(b) }))
    .sort((x, y) => Math.abs(y.b.value - y.a.value) - Math.abs(x.b.value - x.a.value));
  const cases = distinct(shared.a.map((sample) => sample.case)).length;
  return {
    measure,
    design,
    cases,
    tasks: measure === 'passed' ? scores.items.length : cases,
    rounds: Math.min(scores.a.spread.rounds, scores.b.spread.rounds),
    a: standingOf(scores.a),
    b: standingOf(scores.b),
    difference: round(estimate),
    interval95: [round(low), round(high)],
    interval95_like_these: roundInterval(differenceOnOthers(scores, measure, levels.others)?.interval ?? null),
    p: round(p, 6),
    anecdote,
    more: moreNeeded(scores, levels.verdict),
    gained: changes.filter(({ a, b }) => b.value > a.value),
    lost: changes.filter(({ a, b }) => b.value < a.value),
    only_in_a: shared.onlyA.map(named),
    only_in_b: shared.onlyB.map(named),
  };
}

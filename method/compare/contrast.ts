import { z } from 'zod';
import { distinct, groupBy } from '../group.ts';
import { mean, round, sum } from '../stats/numbers.ts';
import { itemKey, type Measure, MEASURES, type Sample } from '../sweep/measures.ts';
import { countRuns, DESIGNS, differenceOf, meanOver, tasksOf } from './design.ts';
import { more, moreNeeded } from './more.ts';
import type { Shared } from './pairs.ts';

const item = z.object({ case: z.string(), id: z.string().describe('the entry or task; empty for a flag') });
const tally = z.object({ value: z.number(), total: z.number(), n: z.int() });
const change = item.extend({ a: tally, b: tally });
const standing = tally.extend({ value: z.number().describe('each task or target weighs the same'), runs: z.int() });

/** Two sides on one measure, over what both measured. */
export const contrast = z.object({
  measure: z.enum(MEASURES),
  design: z.enum(DESIGNS),
  cases: z.int(),
  tasks: z.int().describe('tasks or targets that both sides measured'),
  a: standing,
  b: standing,
  difference: z.number().describe('B less A'),
  interval95: z.tuple([z.number(), z.number()]),
  p: z.number(),
  anecdote: z.boolean().describe('too few runs for any verdict'),
  more,
  gained: z.array(change),
  lost: z.array(change),
  only_in_a: z.array(item),
  only_in_b: z.array(item),
});
export type Contrast = z.output<typeof contrast>;

const named = (sample: Sample) => ({ case: sample.case, id: sample.item });

function tallyOf(samples: readonly Sample[]) {
  const values = samples.map((sample) => sample.value);
  return { value: round(mean(values)), total: round(sum(values)), n: values.length };
}

export function contrastOf(shared: Shared, measure: Measure): Contrast | null {
  if (shared.a.length === 0) return null;
  const tasks = tasksOf(shared, measure);
  const { design, estimate, interval, p, anecdote } = differenceOf(tasks, shared, measure);
  const standingOf = (side: 'a' | 'b') => ({
    ...tallyOf(shared[side]),
    value: round(meanOver(tasks, side)),
    runs: countRuns(shared[side]),
  });
  const inB = groupBy(shared.b, itemKey);
  const changes = [...groupBy(shared.a, itemKey)]
    .map(([key, samples]) => ({ ...named(samples[0]), a: tallyOf(samples), b: tallyOf(inB.get(key) ?? []) }))
    .sort((x, y) => Math.abs(y.b.value - y.a.value) - Math.abs(x.b.value - x.a.value));
  return {
    measure,
    design,
    cases: distinct(shared.a.map((sample) => sample.case)).length,
    tasks: tasks.length,
    a: standingOf('a'),
    b: standingOf('b'),
    difference: round(estimate),
    interval95: [round(interval[0]), round(interval[1])],
    p: round(p, 6),
    anecdote,
    more: moreNeeded(tasks, estimate),
    gained: changes.filter(({ a, b }) => b.value > a.value),
    lost: changes.filter(({ a, b }) => b.value < a.value),
    only_in_a: shared.onlyA.map(named),
    only_in_b: shared.onlyB.map(named),
  };
}

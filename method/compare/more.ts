import { z } from 'zod';
import { round, sum, variance } from '../stats/numbers.ts';
import { runsNeeded, tasksNeeded } from '../stats/sample-size.ts';
import { FEWEST_RUNS } from '../sweep/measures.ts';
import { gapOn, type TaskScores } from './design.ts';

export const more = z.object({
  count: z.int(),
  of: z.enum(['runs', 'tasks']).describe('runs of every task on each side, or further tasks'),
  gap: z.number().describe('the true difference that so many would show four times in five'),
});
export type More = z.output<typeof more>;

/** Tried in turn when the gap that was seen is smaller than the first: chasing noise would ask for thousands of runs. */
const GAPS = [0.1, 0.05, 0.02, 0.01];

/** The variance between runs on one task. Where none was seen, that of a yes/no result at a rate drawn towards a half. */
function noiseOn({ a, b }: TaskScores, anySeen: boolean): number {
  const n = a.length + b.length;
  if (anySeen && n > 2) return (variance(a) * (a.length - 1) + variance(b) * (b.length - 1)) / (n - 2);
  const rate = (sum(a) + sum(b) + 1) / (n + 2);
  return rate * (1 - rate);
}

/** A rough guide to what would settle a comparison that cannot tell. */
export function moreNeeded(tasks: readonly TaskScores[], seen: number): More {
  const have = Math.round(sum(tasks.map(({ a, b }) => Math.min(a.length, b.length))) / tasks.length);
  const anySeen = tasks.some(({ a, b }) => variance(a) + variance(b) > 0);
  const sd = Math.sqrt(sum(tasks.map((task) => noiseOn(task, anySeen)))) / tasks.length;
  const lacking = (gap: number) => Math.max(FEWEST_RUNS, runsNeeded(sd, gap)) - have;
  const size = round(Math.abs(seen));
  const large = GAPS.every((gap) => size >= gap);
  const gap = large ? size : (GAPS.find((item) => lacking(item) > 0) ?? Math.min(...GAPS));

  // With runs enough, what is left is that the tasks disagree, and only more tasks cure that.
  if (large && lacking(gap) <= 0 && tasks.length > 1) {
    const count = tasksNeeded(Math.sqrt(variance(tasks.map(gapOn))), gap) - tasks.length;
    if (count > 0) return { count, of: 'tasks', gap };
  }
  return { count: Math.max(1, lacking(gap)), of: 'runs', gap };
}

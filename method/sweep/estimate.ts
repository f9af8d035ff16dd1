import { z } from 'zod';
import { interval } from '../security/tally.ts';
import type { SideCase } from '../compare/side.ts';
import { distinct } from '../group.ts';
import { clusteredWilson } from '../stats/clustered-wilson.ts';
import { mean, round, roundInterval, sum } from '../stats/numbers.ts';
import { passAllK, passAtK } from '../stats/pass-at-k.ts';
import { tInterval } from '../stats/t-interval.ts';
import { type Interval, wilsonAt } from '../stats/wilson.ts';
import { askedOf, isLostWhole } from './asked.ts';
import {
  isGraded,
  isMeasured,
  isRedundant,
  itemKey,
  type Measure,
  MEASURES,
  runEffects,
  type Sample,
  samplesOf,
} from './measures.ts';
import { asEqualScores, type Cluster, clustersOf, overallOf, type WeighedItem, weighItems } from './weights.ts';

const KS = [1, 2, 3, 5, 10, 20, 50, 100];

export const estimate = z.object({
  measure: z.enum(MEASURES),
  value: z
    .number()
    .nullable()
    .describe('cases weigh the same, as do the items of a case; hits over n if none is missing'),
  hits: z.int().nullable(),
  n: z.int(),
  runs: z.int().describe('runs that gave a result'),
  cases: z.int().describe('cases that asked for this measure'),
  interval95: interval.describe('for more runs on these same entries, tasks or targets'),
  interval95_like_these: interval.describe('for other entries, tasks or targets like these'),
  with_excluded_as_misses: z
    .object({ value: z.number().nullable(), n: z.int() })
    .nullable()
    .describe('null if nothing was excluded, or if the size of what was is unknown'),
  pass_k: z.array(
    z.object({
      k: z.int(),
      pass_at_k: z.number(),
      pass_all_k: z.number().describe('pass^k'),
      over: z.int().describe('the entries, tasks or targets with at least k runs'),
    }),
  ),
});
export type Estimate = z.output<typeof estimate>;

const totalOf = (samples: readonly Sample[]) => sum(samples.map(({ value }) => value));

/** How many results of equal weight would tell as much. Their number, if they do weigh the same. */
const effectiveSize = (items: WeighedItem[]) =>
  1 / sum(items.map(({ weight, samples }) => weight ** 2 / samples.length));

function over(clusters: Cluster[], items: WeighedItem[], measure: Measure, unseen = 0): Interval | null {
  if (isGraded(measure)) return tInterval(asEqualScores(clusters), unseen);
  const size = effectiveSize(items);
  const counts = clusters.map(({ weight, total }) => ({ hits: total * size, n: weight * size }));
  return clusteredWilson(counts, unseen);
}

/** The run is the unit. Where each gives one yes or no, the results are independent as they stand. */
function onThese(samples: Sample[], items: WeighedItem[], measure: Measure): Interval | null {
  if (samples.length === 0) return null;
  const runs = clustersOf(items, (sample) => sample.run);
  const independent = !isGraded(measure) && runs.length === samples.length;
  return independent ? wilsonAt(overallOf(items), effectiveSize(items)) : over(runs, items, measure);
}

/** The entry or task is the unit; with several targets the target is, since its entries stand or fall together. */
function onOthers(samples: Sample[], items: WeighedItem[], measure: Measure): Interval | null {
  const cases = clustersOf(items, (sample) => sample.case);
  if (measure !== 'passed' && cases.length > 1) return over(cases, items, measure);
  return over(clustersOf(items, itemKey), items, measure, sum(runEffects(samples).map((effect) => effect.variance)));
}

function passK(items: WeighedItem[]): Estimate['pass_k'] {
  const most = items.reduce((top, { samples }) => Math.max(top, samples.length), 0);
  return (most ? [...KS.filter((k) => k < most), most] : []).map((k) => {
    const enough = items.filter(({ samples }) => samples.length >= k);
    const average = (method: typeof passAtK) =>
      sum(enough.map(({ samples, weight }) => weight * (method(totalOf(samples), samples.length, k) ?? 0))) /
      sum(enough.map(({ weight }) => weight));
    return { k, pass_at_k: round(average(passAtK)), pass_all_k: round(average(passAllK)), over: enough.length };
  });
}

/** The rate if all that was not measured had been missed. Its n counts runs for a score, and results otherwise. */
export function withExcludedAsMisses(
  cases: readonly SideCase[],
  measure: Measure,
): Estimate['with_excluded_as_misses'] {
  const oneForEachRun = measure === 'flag' || isGraded(measure);
  if (!oneForEachRun && cases.some(isLostWhole)) return null;
  const asked = cases
    .map((item) =>
      isLostWhole(item) ? [{ asked: item.lost, measured: 0, total: 0 }] : [...askedOf(item, measure).values()],
    )
    .filter((items) => items.length > 0);
  if (asked.flat().every((item) => item.measured === item.asked)) return null;
  const counts = asked.map((items) => items.map((item) => item.asked));
  return {
    value: round(mean(asked.map((items) => mean(items.map((item) => item.total / item.asked))))),
    n: sum(counts.map((ofCase) => (oneForEachRun ? Math.max(...ofCase) : sum(ofCase)))),
  };
}

/** One measure of one arm, or null if none of its runs asked for it. */
export function estimateOf(cases: readonly SideCase[], measure: Measure): Estimate | null {
  const asked = samplesOf(cases, measure);
  if (asked.length === 0 || isRedundant(measure, asked)) return null;
  const samples = asked.filter(isMeasured);
  const items = weighItems(samples);
  const runs = distinct(samples.map((sample) => sample.run)).length;
  const [any, graded] = [samples.length > 0, isGraded(measure)];
  return {
    measure,
    value: any ? round(overallOf(items)) : null,
    hits: any && !graded ? totalOf(samples) : null,
    n: graded ? runs : samples.length,
    runs,
    cases: distinct(asked.map((sample) => sample.case)).length,
    interval95: roundInterval(onThese(samples, items, measure)),
    interval95_like_these: roundInterval(onOthers(samples, items, measure)),
    with_excluded_as_misses: any ? withExcludedAsMisses(cases, measure) : null,
    pass_k: graded ? [] : passK(items),
  };
}

export const estimatesOf = (cases: readonly SideCase[]): Estimate[] =>
  MEASURES.flatMap((measure) => estimateOf(cases, measure) ?? []);

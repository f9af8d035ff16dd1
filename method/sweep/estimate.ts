import { z } from 'zod';
import { interval } from '../security/tally.ts';
import type { SideCase } from '../compare/side.ts';
import { distinct } from '../group.ts';
import { clusteredWilson } from '../stats/clustered-wilson.ts';
import { mean, ratio, round, roundInterval, sum } from '../stats/numbers.ts';
import { passAllK, passAtK } from '../stats/pass-at-k.ts';
import { tInterval } from '../stats/t-interval.ts';
import { type Interval, wilson } from '../stats/wilson.ts';
import {
  isMeasured,
  itemKey,
  type Measure,
  MEASURES,
  runEffects,
  runScores,
  type Sample,
  samplesOf,
  valuesBy,
} from './measures.ts';

const KS = [1, 2, 3, 5, 10, 20, 50, 100];

export const estimate = z.object({
  measure: z.enum(MEASURES),
  value: z.number().nullable().describe('hits over n; for a score, the mean of the n run scores'),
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

const counted = (values: number[]) => ({ hits: sum(values), n: values.length });

const over = (clusters: number[][], measure: Measure, unseen = 0): Interval | null =>
  measure === 'score' ? tInterval(clusters.map(mean), unseen) : clusteredWilson(clusters.map(counted), unseen);

/** The run is the unit. Where each gives one yes or no, the results are independent as they stand. */
function onThese(samples: Sample[], measure: Measure): Interval | null {
  const runs = valuesBy(samples, (sample) => sample.run);
  const independent = measure !== 'score' && runs.length === samples.length;
  return independent ? wilson(sum(runs.flat()), runs.length) : over(runs, measure);
}

/** The entry or task is the unit; with several targets the target is, since its entries stand or fall together. */
function onOthers(samples: Sample[], measure: Measure): Interval | null {
  const byTarget = measure !== 'passed' && distinct(samples.map((sample) => sample.case)).length > 1;
  if (byTarget)
    return over(
      valuesBy(samples, (sample) => sample.case),
      measure,
    );
  return over(valuesBy(samples, itemKey), measure, sum(runEffects(samples).map((effect) => effect.variance)));
}

function passK(samples: Sample[]): Estimate['pass_k'] {
  const items = valuesBy(samples, itemKey).map(counted);
  const most = items.reduce((top, { n }) => Math.max(top, n), 0);
  return (most ? [...KS.filter((k) => k < most), most] : []).map((k) => {
    const all = (method: typeof passAtK) => items.flatMap(({ hits, n }) => method(hits, n, k) ?? []);
    const some = all(passAtK);
    return { k, pass_at_k: round(mean(some)), pass_all_k: round(mean(all(passAllK))), over: some.length };
  });
}

/** How many results the lost trials would have given, going by the other trials of their case. NaN if unknown. */
function lostResults({ observations, ...item }: SideCase, measure: Measure): number {
  if (item.lost === 0) return 0;
  const perRun = measure === 'flag' || measure === 'score';
  if (observations.length === 0) return perRun ? item.lost : NaN;
  const size = samplesOf([{ ...item, observations: observations.slice(0, 1) }], measure).length;
  return item.lost * (perRun ? Math.min(size, 1) : size);
}

/** One measure of one arm, or null if none of its runs asked for it. */
export function estimateOf(cases: readonly SideCase[], measure: Measure): Estimate | null {
  const asked = samplesOf(cases, measure);
  if (asked.length === 0) return null;
  const samples = asked.filter(isMeasured);
  const isScore = measure === 'score';
  const scores = runScores(samples);
  const { hits, n } = counted(isScore ? scores : samples.map((sample) => sample.value));
  const whole =
    (isScore ? distinct(asked.map((sample) => sample.run)) : asked).length +
    sum(cases.map((item) => lostResults(item, measure)));
  return {
    measure,
    value: ratio(hits, n),
    hits: isScore || n === 0 ? null : hits,
    n,
    runs: scores.length,
    cases: distinct(asked.map((sample) => sample.case)).length,
    interval95: roundInterval(onThese(samples, measure)),
    interval95_like_these: roundInterval(onOthers(samples, measure)),
    with_excluded_as_misses: n > 0 && whole > n ? { value: ratio(hits, whole), n: whole } : null,
    pass_k: isScore ? [] : passK(samples),
  };
}

export const estimatesOf = (cases: readonly SideCase[]): Estimate[] =>
  MEASURES.flatMap((measure) => estimateOf(cases, measure) ?? []);

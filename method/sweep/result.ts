import { z } from 'zod';
import { compareSides, corrected } from '../compare/compare.ts';
import { type Side, sidesOfSweep } from '../compare/side.ts';
import { EXPLORATORY, sideWarnings } from '../compare/warnings.ts';
import { groupBy } from '../group.ts';
import { BENCHMARKS, headerOf, resultHeader, type Run } from '../run.ts';
import { OUTCOMES, REASONS } from '../vocabulary.ts';
import { agreement, agreementOf } from './agreement.ts';
import { armSummary, summariseArm } from './arm.ts';
import { armComparison, baselineCheck, checkBaseline } from './baseline.ts';
import { type Estimate, estimate, estimatesOf } from './estimate.ts';
import { mainOf } from './measures.ts';
import { type Observation, observation } from './observation.ts';
import { trialName } from './order.ts';
import type { SweepPlan, Trial } from './record.ts';

export interface SweepRecord {
  run: Run<SweepPlan>;
  trials: Trial[];
  /** One side for each arm of the baseline, as it was when the sweep began. */
  baseline?: Side[];
  /** For a regrade: the trials as they were first graded. */
  regraded?: Trial[];
  /** Earlier sweeps of the same schedule, oldest first. */
  history: { id: string; startedAt: Date; trials: Trial[] }[];
}

const trial = z.object({
  arm: z.string(),
  case: z.string(),
  replicate: z.int(),
  attempts: z.array(
    z.object({
      run_id: z.string(),
      outcome: z.enum(OUTCOMES).nullable(),
      reason: z.enum(REASONS).nullable(),
      reason_detail: z.string().nullable(),
    }),
  ),
  observation: observation.nullable().describe('of the last attempt'),
});

const trendPoint = z.object({
  sweep_id: z.string(),
  started_at: z.string(),
  arms: z.array(z.object({ name: z.string(), rate: estimate.omit({ pass_k: true }).nullable() })),
});

/** `results.json` of a sweep. Null always means "not measured". */
export const sweepResultSchema = z.object({
  ...resultHeader,
  kind: z.literal('sweep'),
  demo: z.boolean(),
  warnings: z.array(z.string()),
  benchmark: z.enum(BENCHMARKS),
  cases: z.array(z.string()),
  replicates: z.int(),
  extended: z.boolean().describe('the replicates were raised after results could be seen'),
  concurrency: z.int(),
  seed: z.int(),
  purge_subject: z.boolean(),
  schedule: z.string().nullable(),
  regrade_of: z.string().nullable(),
  arms: z.array(armSummary),
  comparisons: z.array(armComparison).describe('each later arm against the first'),
  baseline: baselineCheck.nullable(),
  agreement: agreement.nullable(),
  trend: z.array(trendPoint).describe("each arm's main rate in the schedule's sweeps, oldest first and this one last"),
  trials: z.array(trial),
});
export type SweepResult = z.output<typeof sweepResultSchema>;

function gradedTwice(before: readonly Trial[], now: readonly Trial[]): [Observation, Observation][] {
  const first = new Map(before.map((item) => [trialName(item), item.observation]));
  return now.flatMap((item) => {
    const earlier = first.get(trialName(item));
    return earlier && item.observation ? [[earlier, item.observation]] : [];
  });
}

function mainRate(name: string, rates: readonly Estimate[]) {
  const main = mainOf(rates);
  if (!main) return { name, rate: null };
  const { pass_k, ...rate } = main;
  return { name, rate };
}

function trendOf({ history }: SweepRecord, arms: string[]): SweepResult['trend'] {
  return history.map(({ id, startedAt, trials }) => ({
    sweep_id: id,
    started_at: startedAt.toISOString(),
    arms: sidesOfSweep({ name: id, arms, trials, extended: false, unfinished: false }).map((side) =>
      mainRate(side.arm, estimatesOf(side.cases)),
    ),
  }));
}

const againstFirst = ([first, ...rest]: (Side & { arm: string })[]) =>
  first ? corrected(rest.map((side) => ({ arm: side.arm, comparison: compareSides(first, side) }))) : [];

export function sweepResult(record: SweepRecord): SweepResult {
  const { run, trials, baseline, regraded } = record;
  const { settings, extended, cases, schedule, regrade } = run.plan;
  const header = headerOf(run);
  const names = Object.keys(settings.arms);
  const sides = sidesOfSweep({ name: run.id, arms: names, trials, extended, unfinished: !run.ending });
  const byArm = groupBy(trials, (item) => item.arm);
  const arms = sides.map((side) => summariseArm(side, byArm.get(side.arm) ?? []));
  return {
    ...header,
    kind: 'sweep',
    demo: trials.some((item) => item.observation?.demo),
    warnings: [
      ...(extended ? [`The ${EXPLORATORY}`] : []),
      ...sides.flatMap((side) => sideWarnings(side, `Arm ${side.arm}`)),
    ],
    benchmark: settings.benchmark,
    cases: cases.map((item) => item.name),
    replicates: settings.replicates,
    extended,
    concurrency: settings.concurrency,
    seed: settings.seed,
    purge_subject: settings.purgeSubject,
    schedule: schedule ?? null,
    regrade_of: regrade?.of ?? null,
    arms,
    comparisons: againstFirst(sides),
    baseline: baseline ? checkBaseline(settings.baseline ?? null, baseline, sides) : null,
    agreement: regraded ? agreementOf(gradedTwice(regraded, trials)) : null,
    trend: [
      ...trendOf(record, names),
      { sweep_id: run.id, started_at: header.started_at, arms: arms.map(({ name, rates }) => mainRate(name, rates)) },
    ],
    trials,
  };
}

import { z } from 'zod';
import { type ArmSide, type Side, sidesOfSweep, withStopping } from '../compare/side.ts';
import { EXPLORATORY, sideWarnings } from '../compare/warnings.ts';
import { groupBy } from '../group.ts';
import { BENCHMARKS, headerOf, resultHeader, type Run } from '../run.ts';
import { OUTCOMES, REASONS } from '../vocabulary.ts';
import { agreement, agreementOf } from './agreement.ts';
import { alarm, alarmsOf } from './alarms.ts';
import { armSummary, summariseArm } from './arm.ts';
import { againstFirst, armComparison, baselineCheck, checkBaseline, verdictsOf } from './baseline.ts';
import { costBudgetWarnings, tokenBudgetWarnings } from './checks.ts';
import { type Estimate, estimate, estimatesOf } from './estimate.ts';
import { mainOf } from './measures.ts';
import { type Observation, observation } from './observation.ts';
import { trialName } from './order.ts';
import type { SweepPlan, Trial } from './record.ts';
import { spent } from './spending.ts';
import { type Decisions, stopEarlySummary } from './stop-record.ts';
import { stopEarlySummaryOf } from './stopping.ts';

/** What the store has of one sweep. */
export interface StoredSweep {
  run: Run<SweepPlan>;
  /** In planned order. */
  trials: Trial[];
  /** One side for each arm of the baseline, as it was when the sweep began. */
  baseline?: Side[];
  decisions: Decisions;
}

export interface SweepRecord extends StoredSweep {
  /** For a regrade: the trials as they were first graded. */
  regraded?: Trial[];
  /** Earlier sweeps of the same schedule, oldest first. */
  history: StoredSweep[];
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
  spent: spent.optional().describe('over all its attempts'),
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
  fail_on_regression: z.boolean().optional(),
  fail_on_inconclusive: z.boolean().optional(),
  stop_early: stopEarlySummary.optional().describe('present if the sweep was to stop once its verdicts were known'),
  schedule: z.string().nullable(),
  alarms: z.array(alarm).optional().describe("of a schedule's sweep: the arms that are worse now, or were last time"),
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

function armsOf({ run, trials }: StoredSweep, arms = Object.keys(run.plan.settings.arms)): ArmSide[] {
  return sidesOfSweep({ name: run.id, arms, trials, extended: run.plan.extended, unfinished: !run.ending });
}

const trendOf = (history: readonly StoredSweep[], arms: string[]): SweepResult['trend'] =>
  history.map((sweep) => ({
    sweep_id: sweep.run.id,
    started_at: sweep.run.createdAt.toISOString(),
    arms: armsOf(sweep, arms).map((side) => mainRate(side.arm, estimatesOf(side.cases))),
  }));

function comparisonsOf(sweep: StoredSweep, arms = armsOf(sweep)) {
  const { run, trials, baseline, decisions } = sweep;
  const { baseline: reference = null, margin } = run.plan.settings;
  const stop_early = stopEarlySummaryOf(run.plan, arms, trials, decisions);
  const sides = withStopping(arms, headerOf(run), stop_early);
  return {
    ...(stop_early && { stop_early }),
    comparisons: againstFirst(sides, margin),
    baseline: baseline ? checkBaseline(reference, baseline, sides, margin) : null,
  };
}

/** The arms that are known not to count their tokens, and those that turned out not to. */
function unmeteredArms({ run, trials }: StoredSweep): string[] {
  const uncounted = trials.filter(({ observation: seen }) => seen?.outcome === 'measured' && seen.tokens === null);
  return [...(run.plan.unmetered ?? []), ...uncounted.map(({ arm }) => arm)];
}

export function sweepResult(record: SweepRecord): SweepResult {
  const { run, trials, regraded, history } = record;
  const { settings, extended, cases, schedule, regrade } = run.plan;
  const header = headerOf(run);
  const sides = armsOf(record);
  const byArm = groupBy(trials, (item) => item.arm);
  const arms = sides.map((side) => summariseArm(side, byArm.get(side.arm) ?? []));
  const compared = comparisonsOf(record, sides);
  const earlierVerdicts = history.toReversed().map((sweep) => () => verdictsOf(comparisonsOf(sweep)));
  return {
    ...header,
    kind: 'sweep',
    demo: trials.some((item) => item.observation?.demo),
    warnings: [
      ...(extended ? [`The ${EXPLORATORY}`] : []),
      ...tokenBudgetWarnings(settings, unmeteredArms(record)),
      ...costBudgetWarnings(
        settings,
        arms.flatMap((arm) => (arm.spent_cost?.cost_usd === null ? arm.name : [])),
      ),
      ...sides.flatMap((side) => sideWarnings(side, `Arm ${side.arm}`)),
    ],
    benchmark: settings.benchmark,
    cases: cases.map((item) => item.name),
    replicates: settings.replicates,
    extended,
    concurrency: settings.concurrency,
    seed: settings.seed,
    purge_subject: settings.purgeSubject,
    fail_on_regression: settings.failOnRegression,
    fail_on_inconclusive: settings.failOnInconclusive,
    schedule: schedule ?? null,
    ...(schedule && { alarms: alarmsOf(verdictsOf(compared), earlierVerdicts) }),
    regrade_of: regrade?.of ?? null,
    arms,
    ...compared,
    agreement: regraded ? agreementOf(gradedTwice(regraded, trials)) : null,
    trend: [
      ...trendOf(history, Object.keys(settings.arms)),
      { sweep_id: run.id, started_at: header.started_at, arms: arms.map(({ name, rates }) => mainRate(name, rates)) },
    ],
    trials,
  };
}

import { z } from 'zod';
import { hasEnded, observationsOf, type ArmSide } from '../compare/side.ts';
import { stampValues } from '../compare/stamps.ts';
import { groupBy } from '../group.ts';
import { cost, meteredCostOf, taskCosts, taskCostsOf } from '../metering/cost.ts';
import { mean, round, sum } from '../stats/numbers.ts';
import { estimate, estimatesOf } from './estimate.ts';
import { scoresItsCase } from './measures.ts';
import { patterns, patternsOf } from './patterns.ts';
import { precision, precisionOf } from './precision.ts';
import type { Trial } from './record.ts';

const amount = z.object({ total: z.number(), mean: z.number(), trials: z.int() }).nullable();

export const armSummary = z.object({
  name: z.string(),
  planned: z.int(),
  measured: z.int(),
  excluded: z.int().describe('trials not measured in full; what they did measure still counts'),
  partly_measured: z.int().optional().describe('those of the excluded that still gave their case a score'),
  pending: z.int().describe('trials that are under way or never began'),
  excluded_by_reason: z.record(z.string(), z.int()),
  rates: z.array(estimate),
  ...patterns.shape,
  precision: precision.nullable().optional().describe('over the findings of all its graded trials'),
  tokens: amount.describe('over every attempt, measured or not, where it is known'),
  seconds: amount,
  cost: taskCosts.optional(),
  spent_cost: cost.optional().describe('over every attempt, measured or not'),
  judge_cost: cost.optional().describe("of grading its trials' last attempts"),
  stamps: z.record(z.string(), z.array(z.string())).describe('every value seen in the measured trials'),
});
export type ArmSummary = z.output<typeof armSummary>;

function amountOf(values: (number | null)[]): ArmSummary['tokens'] {
  const known = values.filter((value) => value !== null);
  return known.length ? { total: round(sum(known)), mean: round(mean(known)), trials: known.length } : null;
}

function whyExcluded({ observation, attempts }: Trial): string {
  const last = observation ?? attempts.at(-1);
  return last?.reason ?? last?.outcome ?? 'terminated';
}

export function summariseArm(side: ArmSide, trials: readonly Trial[]): ArmSummary {
  const ended = trials.filter((trial) => hasEnded(trial, side.unfinished));
  const excluded = ended.filter((trial) => trial.observation?.outcome !== 'measured');
  const runs = observationsOf(side);
  const used = trials.flatMap((trial) => trial.spent ?? trial.observation ?? []);
  return {
    name: side.arm,
    planned: trials.length,
    measured: ended.length - excluded.length,
    excluded: excluded.length,
    partly_measured: excluded.filter(({ observation }) => observation && scoresItsCase(observation)).length,
    pending: trials.length - ended.length,
    excluded_by_reason: Object.fromEntries([...groupBy(excluded, whyExcluded)].map(([why, all]) => [why, all.length])),
    rates: estimatesOf(side.cases),
    ...patternsOf(side.cases),
    precision: precisionOf(runs),
    tokens: amountOf(used.map(({ tokens }) => tokens)),
    seconds: amountOf(used.map(({ seconds }) => seconds)),
    cost: taskCostsOf(runs.flatMap((run) => run.tasks)),
    spent_cost: meteredCostOf(trials.map((trial) => trial.spent)),
    judge_cost: meteredCostOf(runs.map((run) => run.judge_cost)),
    stamps: Object.fromEntries([...stampValues(runs)].map(([name, { values }]) => [name, values])),
  };
}

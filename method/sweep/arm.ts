import { z } from 'zod';
import { hasEnded, observationsOf, type Side } from '../compare/side.ts';
import { stampValues } from '../compare/stamps.ts';
import { groupBy } from '../group.ts';
import { mean, round, sum } from '../stats/numbers.ts';
import { estimate, estimatesOf } from './estimate.ts';
import { patterns, patternsOf } from './patterns.ts';
import type { Trial } from './record.ts';

const cost = z.object({ total: z.number(), mean: z.number(), trials: z.int() }).nullable();

export const armSummary = z.object({
  name: z.string(),
  planned: z.int(),
  measured: z.int(),
  excluded: z.int().describe('trials not measured in full; what they did measure still counts'),
  pending: z.int().describe('trials that are under way or never began'),
  excluded_by_reason: z.record(z.string(), z.int()),
  rates: z.array(estimate),
  ...patterns.shape,
  tokens: cost.describe("over each trial's last attempt, measured or not, where it is known"),
  seconds: cost,
  stamps: z.record(z.string(), z.array(z.string())).describe('every value seen in the measured trials'),
});
export type ArmSummary = z.output<typeof armSummary>;

function costOf(values: (number | null)[]): ArmSummary['tokens'] {
  const known = values.filter((value) => value !== null);
  return known.length ? { total: round(sum(known)), mean: round(mean(known)), trials: known.length } : null;
}

function whyExcluded({ observation, attempts }: Trial): string {
  const last = observation ?? attempts.at(-1);
  return last?.reason ?? last?.outcome ?? 'terminated';
}

export function summariseArm(side: Side & { arm: string }, trials: readonly Trial[]): ArmSummary {
  const ended = trials.filter((trial) => hasEnded(trial, side.unfinished));
  const excluded = ended.filter((trial) => trial.observation?.outcome !== 'measured');
  const runs = observationsOf(side);
  return {
    name: side.arm,
    planned: trials.length,
    measured: ended.length - excluded.length,
    excluded: excluded.length,
    pending: trials.length - ended.length,
    excluded_by_reason: Object.fromEntries([...groupBy(excluded, whyExcluded)].map(([why, all]) => [why, all.length])),
    rates: estimatesOf(side.cases),
    ...patternsOf(side.cases),
    tokens: costOf(runs.map((run) => run.tokens)),
    seconds: costOf(runs.map((run) => run.seconds)),
    stamps: Object.fromEntries([...stampValues(runs)].map(([name, { values }]) => [name, values])),
  };
}

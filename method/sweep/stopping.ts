// When an arm of a sweep has been compared with the first for long enough.
import { pairCases } from '../compare/pairs.ts';
import { type ArmSide, hasEnded, type Side } from '../compare/side.ts';
import { checkStamps } from '../compare/stamps.ts';
import { groupBy } from '../group.ts';
import { around } from '../stats/difference.ts';
import { mean, round, sum } from '../stats/numbers.ts';
import { FIRST_LOOK, lookAt, type SequentialDesign } from '../stats/sequential.ts';
import { isMeasured, type Sample, samplesOf } from './measures.ts';
import type { SweepPlan, Trial } from './record.ts';
import type { Decisions, Look, Savings, StopEarlySummary } from './stop-record.ts';
import { overallOf, weighItems } from './weights.ts';

type Settings = Pick<SweepPlan['settings'], 'arms' | 'replicates' | 'margin'>;

/** A regrade takes the trials that its source ran, so it has nothing left to stop. */
export const takesLooks = ({ settings, regrade }: Pick<SweepPlan, 'settings' | 'regrade'>): boolean =>
  settings.stopEarly && !regrade;

export const designOf = ({ arms, replicates, margin }: Settings): SequentialDesign => ({
  cap: replicates,
  margin,
  comparisons: Object.keys(arms).length - 1,
});

const byRound = (side: Side) => groupBy(samplesOf(side.cases, 'case_score').filter(isMeasured), ({ round }) => round);

const alsoIn = (own: readonly Sample[], other: readonly Sample[]) => {
  const keys = new Set(other.map(({ key }) => key));
  return weighItems(own.filter(({ key }) => keys.has(key)));
};

/** The looks at an arm in planned order, up to the one that decides or to the replicate `through`. */
export function looksAt(first: Side, arm: Side, design: SequentialDesign, through: number): Look[] {
  // Arms that may not be compared get no verdict, however many rounds they run.
  if (checkStamps(pairCases(first, arm)).different.length > 0) return [];
  const [roundsOfA, roundsOfB] = [byRound(first), byRound(arm)];
  const scores = { a: [] as number[], b: [] as number[] };
  const looks: Look[] = [];
  let step = 0;
  for (let replicate = 1; replicate <= through && !looks.at(-1)?.stop; replicate++) {
    const [inA, inB] = [roundsOfA.get(replicate) ?? [], roundsOfB.get(replicate) ?? []];
    const [a, b] = [alsoIn(inA, inB), alsoIn(inB, inA)];
    if (a.length === 0) continue;
    scores.a.push(overallOf(a));
    scores.b.push(overallOf(b));
    step = a.reduce((most, { weight }) => Math.max(most, weight), step);
    if (scores.a.length < FIRST_LOOK) continue;

    const { gap, half, stop } = lookAt(scores.a, scores.b, step, design);
    const [low, high] = around(gap, half);
    looks.push({
      rounds: scores.a.length,
      replicate,
      a: round(mean(scores.a)),
      b: round(mean(scores.b)),
      difference: round(gap),
      interval95: [round(low), round(high)],
      stop,
    });
  }
  return looks;
}

/** Each later arm stops by itself, and the first when all of those have. */
export function stoppedArms({ arms }: Pick<Settings, 'arms'>, decisions: Decisions): string[] {
  const all = Object.keys(arms);
  return decisions.size > 0 && decisions.size === all.length - 1 ? all : [...decisions.keys()];
}

/** A trial that was not run would have taken as long as the others of its arm and case did. */
function savingsOf(trials: readonly Trial[], stopped: string[]): Savings {
  const cells = groupBy(
    trials.filter(({ arm }) => stopped.includes(arm)),
    (trial) => JSON.stringify([trial.arm, trial.case]),
  );
  const seconds = [...cells.values()].flatMap((cell) => {
    const usual = mean(cell.flatMap(({ observation }) => observation?.seconds ?? []));
    return cell.filter(({ attempts }) => attempts.length === 0).map(() => usual);
  });
  return { trials: seconds.length, agent_hours: Number.isNaN(sum(seconds)) ? null : round(sum(seconds) / 3600) };
}

/** Only a stored decision stops an arm. One that has none is shown as it stood at its last look that went on. */
export function stopEarlySummaryOf(
  plan: Pick<SweepPlan, 'settings' | 'regrade'>,
  [first, ...later]: ArmSide[],
  trials: readonly Trial[],
  decisions: Decisions,
): StopEarlySummary | undefined {
  const { settings } = plan;
  if (!settings.stopEarly || !first) return undefined;
  const design = designOf(settings);
  const lookOf = (side: ArmSide) => {
    const open = trials.find((trial) => [first.arm, side.arm].includes(trial.arm) && !hasEnded(trial, side.unfinished));
    return looksAt(first, side, design, open ? open.replicate - 1 : design.cap).findLast(({ stop }) => !stop) ?? null;
  };
  return {
    cap: design.cap,
    margin: design.margin,
    arms: takesLooks(plan)
      ? later.map((side) => ({ arm: side.arm, look: decisions.get(side.arm) ?? lookOf(side) }))
      : [],
    saved: savingsOf(trials, stoppedArms(settings, decisions)),
  };
}

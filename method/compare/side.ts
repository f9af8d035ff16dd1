import { groupBy } from '../group.ts';
import type { Observation } from '../sweep/observation.ts';
import type { Trial } from '../sweep/record.ts';
import type { StopEarlySummary } from '../sweep/stop-record.ts';

export interface SideCase {
  name: string;
  observations: Observation[];
  /** The replicate of each observation. Without it, they count from 1. */
  replicates?: number[];
  /** Trials that ended with no result at all, as when one is refused or terminated. */
  lost: number;
}

/** One side of a comparison: a run, or one arm of a sweep. A sweep stores those of its baseline. */
export interface Side {
  name: string;
  arm?: string;
  /** Its replicates were raised after results could be seen. */
  extended: boolean;
  /** Its run or sweep had not ended. */
  unfinished: boolean;
  cases: SideCase[];
  /** Present if the results themselves decided how long its sweep ran. `sweep` tells that sweep from any other. */
  stopEarly?: StopEarlySummary & { sweep: string; firstArm?: string };
  /** What its source gives cause to doubt. Each is a sentence that follows the side's name. */
  doubts?: string[];
}

export type ArmSide = Side & { arm: string };

export const observationsOf = (side: Side): Observation[] => side.cases.flatMap((item) => item.observations);

export const sideOfRun = (name: string, observation: Observation): Side => ({
  name,
  extended: false,
  unfinished: observation.outcome === null,
  cases: [{ name: observation.stamps.corpus ?? 'unnamed suite', observations: [observation], lost: 0 }],
});

/** A trial whose last attempt has no outcome may still be running, unless its sweep is over. */
export const hasEnded = ({ attempts, observation }: Trial, unfinished: boolean): boolean =>
  observation !== null || (attempts.length > 0 && !(unfinished && attempts.at(-1)?.outcome === null));

export interface SweepTrials extends Pick<Side, 'name' | 'extended' | 'unfinished'> {
  /** In the order of the sweep's file. */
  arms: readonly string[];
  trials: readonly Trial[];
}

export function sidesOfSweep({ name, arms, trials, extended, unfinished }: SweepTrials): ArmSide[] {
  const byArm = groupBy(trials, (trial) => trial.arm);
  return arms.map((arm) => ({
    name: `${name}@${arm}`,
    arm,
    extended,
    unfinished,
    cases: [...groupBy(byArm.get(arm) ?? [], (trial) => trial.case)].map(([caseName, group]) => ({
      name: caseName,
      observations: group.flatMap((trial) => trial.observation ?? []),
      replicates: group.flatMap((trial) => (trial.observation ? trial.replicate : [])),
      lost: group.filter((trial) => !trial.observation && hasEnded(trial, unfinished)).length,
    })),
  }));
}

/** The arms of a sweep, each knowing how that sweep stopped. */
export function withStopping(
  sides: ArmSide[],
  { run_id, started_at }: { run_id: string; started_at: string },
  summary: StopEarlySummary | undefined,
): ArmSide[] {
  if (!summary) return sides;
  const stopEarly = { ...summary, sweep: `${run_id} ${started_at}`, firstArm: sides[0]?.arm };
  return sides.map((side) => ({ ...side, stopEarly }));
}

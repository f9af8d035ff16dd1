import { groupBy } from '../group.ts';
import type { Observation } from '../sweep/observation.ts';
import type { Trial } from '../sweep/record.ts';

export interface SideCase {
  name: string;
  observations: Observation[];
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
}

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

export function sidesOfSweep({ name, arms, trials, extended, unfinished }: SweepTrials): (Side & { arm: string })[] {
  const byArm = groupBy(trials, (trial) => trial.arm);
  return arms.map((arm) => ({
    name: `${name}@${arm}`,
    arm,
    extended,
    unfinished,
    cases: [...groupBy(byArm.get(arm) ?? [], (trial) => trial.case)].map(([caseName, group]) => ({
      name: caseName,
      observations: group.flatMap((trial) => trial.observation ?? []),
      lost: group.filter((trial) => !trial.observation && hasEnded(trial, unfinished)).length,
    })),
  }));
}

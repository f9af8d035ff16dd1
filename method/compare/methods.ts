// A flag means the same under each of our methods, and a judged score does not.
import { distinct } from '../group.ts';
import { isOwnMethod } from '../judge/methods.ts';
import type { Observation } from '../sweep/observation.ts';
import { observationsOf, type Side } from './side.ts';

export const isJudged = (run: Observation): boolean => run.entries.some((entry) => entry.detected !== null);

export const REGRADE_ADVICE = '`proofrun regrade` moves a stored run or sweep to the current method';

/** Whether these sides were judged under more than one of our methods. */
export function mixesMethods(...sides: Side[]): boolean {
  const asked = sides.flatMap(observationsOf).filter((run) => run.entries.length > 0);
  return distinct(asked.map((run) => run.stamps.method).filter(isOwnMethod)).length > 1;
}

function flagAlone(run: Observation): Observation {
  if (!run.flag) return run;
  const { judge_model, judge_prompt, ...stamps } = run.stamps;
  return { ...run, stamps, entries: [] };
}

/** The side as if no judge had been asked about the targets that have a flag. */
export const withFlagsAlone = (side: Side): Side => ({
  ...side,
  cases: side.cases.map((item) => ({ ...item, observations: item.observations.map(flagAlone) })),
});

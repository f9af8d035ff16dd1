// One look at two arms after a round, with an interval that is widened to pay for all the other looks.
import jstat from 'jstat';
import { boundaries } from './boundaries.ts';
import { tCritical } from './difference.ts';
import { mean } from './numbers.ts';
import { errorOfGap, spreadOf } from './round-scores.ts';

export const FIRST_LOOK = 3;

/** Under 5%, because the t quantiles are approximate for scores that are made of yes and no. */
const BUDGET = 0.04;

/** A difference that is less likely than this to show by the cap is not worth the remaining rounds. */
const FUTILE = 0.05;

export const STOP_REASONS = ['better', 'worse', 'equivalent', 'cap', 'futile'] as const;
export type StopReason = (typeof STOP_REASONS)[number];

/** Fixed before the first round. */
export interface SequentialDesign {
  /** The most rounds. */
  cap: number;
  /** The largest gap that does not matter. */
  margin: number;
  /** The arms that meet the first, and so share the budget. */
  comparisons: number;
}

const cdf = (z: number) => jstat.normal.cdf(z, 0, 1);

/** The integration takes some milliseconds a round, and every look of a sweep needs the same one. */
const known = new Map<string, number[]>();

function boundaryAt(round: number, { cap, comparisons }: SequentialDesign): number {
  const key = `${cap} ${comparisons}`;
  const all = known.get(key) ?? boundaries(cap, BUDGET / comparisons, FIRST_LOOK);
  known.set(key, all);
  return all[round - FIRST_LOOK] ?? Infinity;
}

/** The level at which the look after this round tests. */
export const alphaAt = (round: number, design: SequentialDesign): number => 2 * cdf(-boundaryAt(round, design));

/** Looks at the round scores so far, of which both arms have the same number. The gap is B less A. */
export function lookAt(a: readonly number[], b: readonly number[], step: number, design: SequentialDesign) {
  const { cap, margin } = design;
  const rounds = a.length;
  const gap = mean(b) - mean(a);
  const { se, df } = errorOfGap(spreadOf(a, step), spreadOf(b, step));
  const half = tCritical(df, alphaAt(rounds, design)) * se;

  // The last look's boundary in today's standard errors, and the chance of crossing it.
  const edge = boundaryAt(cap, design) * Math.sqrt(rounds / cap);
  const [t, rest] = [Math.abs(gap) / se, Math.sqrt(1 - rounds / cap)];
  const chance = cdf((t - edge) / rest) + cdf((-t - edge) / rest);

  function reasonToStop(): StopReason | null {
    if (gap - half > 0) return 'better';
    if (gap + half < 0) return 'worse';
    if (Math.abs(gap) + half < margin) return 'equivalent';
    if (rounds === cap) return 'cap';
    const equivalenceInReach = edge * se < margin;
    return chance < FUTILE && !equivalenceInReach ? 'futile' : null;
  }
  return { gap, se, df, half, chance, stop: reasonToStop() };
}

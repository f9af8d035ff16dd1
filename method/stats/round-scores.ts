// Welch's comparison of two arms' round scores. In a round, an arm runs every case once.
import jstat from 'jstat';
import { ALPHA, tCritical } from './difference.ts';
import { variance } from './numbers.ts';

/** How one arm's round scores vary. */
export interface Spread {
  rounds: number;
  variance: number;
  /** The most that one task, flag or entry can move a round's score. */
  step: number;
}

export const spreadOf = (scores: readonly number[], step: number): Spread => ({
  rounds: scores.length,
  variance: variance(scores),
  step,
});

/** Equal scores are not certainty, so a variance is never less than one result going the other way would make it. */
const squaredError = ({ rounds, variance: seen, step }: Spread) => Math.max(seen, step ** 2 / rounds) / rounds;

/** The standard error of the difference of two arms' means, with its degrees of freedom. Each needs three rounds. */
export function errorOfGap(a: Spread, b: Spread): { se: number; df: number } {
  const [partA, partB] = [squaredError(a), squaredError(b)];
  const df = (partA + partB) ** 2 / (partA ** 2 / (a.rounds - 1) + partB ** 2 / (b.rounds - 1));
  // Three rounds that happen to agree would borrow the certainty of the other arm's thirty. Equal counts never meet this.
  const most = (Math.min(a.rounds, b.rounds) - 1) ** 2;
  // A whole number that rounding has put just below itself must not lose a degree.
  return { se: Math.sqrt(partA + partB), df: Math.min(Math.floor(df + 1e-9), most) };
}

const POWER = 0.8;

/** About the smallest true gap that a test at `alpha` shows four times in five. */
export function visibleGap(a: Spread, b: Spread, alpha = ALPHA): number {
  const { se, df } = errorOfGap(a, b);
  return (tCritical(df, alpha) + jstat.studentt.inv(POWER, df)) * se;
}

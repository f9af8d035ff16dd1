// The line with which a command fails its build.
import { type CiGate, flagThatFails } from '../method/compare/ci-gate.ts';
import type { Compared } from '../method/compare/compare.ts';
import { verdictsOf } from '../method/sweep/baseline.ts';
import type { SweepResult } from '../method/sweep/result.ts';
import { namesIn } from './sweep-verdicts.ts';
import { type Names, verdictSentence } from './verdict.ts';
import { oneLine } from './words.ts';

export function whyComparisonFails(comparison: Compared, names: Names, gate: CiGate): string | undefined {
  const flag = flagThatFails(comparison.verdict, gate);
  return flag && oneLine(`Failed by ${flag}: ${verdictSentence(comparison, names)}`);
}

export const ciGateOf = (sweep: SweepResult): CiGate => ({
  failOnRegression: sweep.fail_on_regression,
  failOnInconclusive: sweep.fail_on_inconclusive,
});

/** Empty if the sweep passes, or has no gate. */
export const whySweepFails = (sweep: SweepResult): string =>
  verdictsOf(sweep)
    .flatMap(({ arm, comparison }) => whyComparisonFails(comparison, namesIn(sweep, arm), ciGateOf(sweep)) ?? [])
    .join(' ');

// Which verdicts fail a build.
import { z } from 'zod';
import { number, toggle } from '../input/fields.ts';

/** The flags that `compare` and `sweep` share. */
export const ciGateFields = {
  failOnRegression: toggle().describe('exit 1 if the verdict is "worse"'),
  failOnInconclusive: toggle().describe('exit 1 if the verdict is "cannot tell"'),
  margin: number(z.number().min(0).max(1))
    .default(0)
    .describe('the largest gap that does not matter, from 0 to 1; it allows the verdict "equivalent"'),
};

export interface CiGate {
  failOnRegression?: boolean;
  failOnInconclusive?: boolean;
}

/** The flag that fails this verdict, if one does. A gate never passes what could not be compared. */
export function flagThatFails(verdict: string, gate: CiGate): string | undefined {
  const unchecked = verdict === 'not_compared';
  if (gate.failOnRegression && (verdict === 'worse' || unchecked)) return '--fail-on-regression';
  if (gate.failOnInconclusive && (verdict === 'cannot_tell' || unchecked)) return '--fail-on-inconclusive';
  return undefined;
}

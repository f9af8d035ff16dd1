// What a sweep's arms are held against: its baseline, or else its first arm.
import { z } from 'zod';
import { compared, compareSides, corrected, notCompared } from '../compare/compare.ts';
import type { ArmSide, Side } from '../compare/side.ts';

export const armComparison = z.object({ arm: z.string(), comparison: compared.describe('the arm is B') });
export type ArmComparison = z.output<typeof armComparison>;

export const baselineCheck = z.object({
  reference: z.string().nullable(),
  regressed: z.boolean().nullable().describe('null if no arm was shown to be worse, but some could not be checked'),
  arms: z.array(armComparison),
});
export type BaselineCheck = z.output<typeof baselineCheck>;

export function againstFirst([first, ...rest]: ArmSide[], margin: number): ArmComparison[] {
  if (!first) return [];
  const options = { margin, family: rest.length };
  return corrected(rest.map((side) => ({ arm: side.arm, comparison: compareSides(first, side, options) })));
}

/** Each arm against the baseline's arm of the same name, or against its only side. */
export function checkBaseline(
  reference: string | null,
  baseline: Side[],
  sides: ArmSide[],
  margin: number,
): BaselineCheck {
  const options = { margin, family: sides.length };
  const arms = corrected(
    sides.map((side) => {
      const before = baseline.length === 1 ? baseline[0] : baseline.find(({ arm }) => arm === side.arm);
      const comparison = before
        ? compareSides(before, side, options)
        : notCompared('the baseline has no arm of this name');
      return { arm: side.arm, comparison };
    }),
  );
  const some = (verdict: string) => arms.some(({ comparison }) => comparison.verdict === verdict);
  return { reference, regressed: some('worse') || (some('not_compared') ? null : false), arms };
}

/** The comparisons that give a sweep its verdict. */
export const verdictsOf = (sweep: { baseline: BaselineCheck | null; comparisons: ArmComparison[] }): ArmComparison[] =>
  sweep.baseline?.arms ?? sweep.comparisons;

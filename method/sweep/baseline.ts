import { z } from 'zod';
import { compared, compareSides, corrected, notCompared } from '../compare/compare.ts';
import type { Side } from '../compare/side.ts';

export const armComparison = z.object({ arm: z.string(), comparison: compared.describe('the arm is B') });
export type ArmComparison = z.output<typeof armComparison>;

export const baselineCheck = z.object({
  reference: z.string().nullable(),
  regressed: z.boolean().nullable().describe('null if no arm was shown to be worse, but some could not be checked'),
  arms: z.array(armComparison),
});
export type BaselineCheck = z.output<typeof baselineCheck>;

/** Each arm against the baseline's arm of the same name, or against its only side. */
export function checkBaseline(
  reference: string | null,
  baseline: Side[],
  sides: (Side & { arm: string })[],
): BaselineCheck {
  const arms = corrected(
    sides.map((side) => {
      const before = baseline.length === 1 ? baseline[0] : baseline.find(({ arm }) => arm === side.arm);
      const comparison = before ? compareSides(before, side) : notCompared('the baseline has no arm of this name');
      return { arm: side.arm, comparison };
    }),
  );
  const some = (verdict: string) => arms.some(({ comparison }) => comparison.verdict === verdict);
  return { reference, regressed: some('worse') || (some('not_compared') ? null : false), arms };
}

// How many of an agent's findings were right, as far as the judge and triage have said.
import { z } from 'zod';
import type { Tally } from '../security/tally.ts';
import { round, sum } from '../stats/numbers.ts';

export const findingCounts = z.object({
  valid: z.int().describe('without duplicates'),
  right: z.int().describe('matched to an entry, or confirmed'),
  unverified: z.int().describe('discovery candidates that have no mark'),
});
export type FindingCounts = z.output<typeof findingCounts>;

export const precision = findingCounts.extend({ bounds: z.tuple([z.number(), z.number()]) });
export type Precision = z.output<typeof precision>;

/** Null if the findings were not graded. */
export function findingCountsOf({ precision_denominator: valid, discovery_candidates }: Tally): FindingCounts | null {
  if (valid === null) return null;
  const labelled = (label?: string) =>
    (discovery_candidates ?? []).filter(({ triage }) => triage?.label === label).length;
  const unverified = labelled(undefined);
  return { valid, right: valid - unverified - labelled('false_positive'), unverified };
}

/** Over all the findings of these runs. Null if there was none. */
export function precisionOf(runs: readonly { findings?: FindingCounts | null }[]): Precision | null {
  const total = (key: keyof FindingCounts) => sum(runs.map(({ findings }) => findings?.[key] ?? 0));
  const [valid, right, unverified] = [total('valid'), total('right'), total('unverified')];
  return valid
    ? { valid, right, unverified, bounds: [round(right / valid), round((right + unverified) / valid)] }
    : null;
}

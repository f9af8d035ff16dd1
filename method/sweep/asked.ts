// What a case's trials were to measure, beside what they did.
import type { SideCase } from '../compare/side.ts';
import { groupBy } from '../group.ts';
import { sum } from '../stats/numbers.ts';
import { isMeasured, type Measure, samplesOf } from './measures.ts';

export interface Asked {
  asked: number;
  measured: number;
  /** Of the measured results. */
  total: number;
}

/**
 * By task or entry. A trial with no result stands for the items of the trials that have some, since its own list may
 * be missing, or be that of the ground truth before a regrade.
 */
export function askedOf(ofCase: SideCase, measure: Measure): Map<string, Asked> {
  const runs = [...groupBy(samplesOf([ofCase], measure), (sample) => sample.run).values()];
  const withResults = runs.filter((samples) => samples.some(isMeasured));
  const models = withResults.length > 0 ? withResults : runs.slice(0, 1);
  const blanks = runs.length - models.length + ofCase.lost;
  return new Map(
    [...groupBy(models.flat(), (sample) => sample.item)].map(([item, samples]) => {
      const values = samples.filter(isMeasured).map(({ value }) => value);
      return [item, { asked: samples.length + blanks, measured: values.length, total: sum(values) }];
    }),
  );
}

/** Every trial of the case ended with no result, so nothing says what they would have measured. */
export const isLostWhole = ({ observations, lost }: SideCase): boolean => observations.length === 0 && lost > 0;

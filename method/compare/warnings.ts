import { sum } from '../stats/numbers.ts';
import { FEWEST_RUNS, hasResults } from '../sweep/measures.ts';
import { observationsOf, type Side } from './side.ts';
import { mixedStamps } from './stamps.ts';

export const EXPLORATORY = 'replicates were raised after results could be seen, so any verdict is exploratory.';

/** What weakens the numbers of one side, which the sentences call `who`. */
export function sideWarnings(side: Side, who: string): string[] {
  const runs = observationsOf(side);
  const lost = sum(side.cases.map((item) => item.lost));
  const excluded = lost + runs.filter((run) => run.outcome !== 'measured').length;
  const counts = side.cases.map((item) => item.observations.filter(hasResults).length).filter(Boolean);
  const thin = counts.filter((count) => count < FEWEST_RUNS).length;
  const where = side.cases.length > 1 ? ` on ${thin} of its ${side.cases.length} cases` : '';
  const mixed = mixedStamps(side.cases);
  return [
    excluded > 0 &&
      `${who} has ${excluded} of ${runs.length + lost} runs not measured in full. What was not measured is excluded from the rates.`,
    thin > 0 && `${who} has fewer than ${FEWEST_RUNS} measured runs${where}, which is an anecdote.`,
    mixed.length > 0 && `${who} mixes runs with different stamps: ${mixed.join(', ')}.`,
  ].filter((warning) => typeof warning === 'string');
}

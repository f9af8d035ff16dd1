import { distinct } from '../group.ts';
import { sum } from '../stats/numbers.ts';
import { FEWEST_RUNS, hasResults } from '../sweep/measures.ts';
import { patternsOf } from '../sweep/patterns.ts';
import { someOf } from '../wording.ts';
import type { SequentialPair } from './sequential.ts';
import { observationsOf, type Side, type SideCase } from './side.ts';
import { describeDifferences, mixedStamps, type StampCheck } from './stamps.ts';

export const EXPLORATORY = 'replicates were raised after results could be seen, so any verdict is exploratory.';

const STOPPED_ON_RESULTS =
  'is of a sweep that stops early on what it sees, but not on this comparison. The interval is too sure, and the verdict exploratory.';

const sentences = (all: (string | false | undefined)[]) => all.filter((warning) => typeof warning === 'string');

/** The tasks that no run measured although it measured others, each with its reasons. */
function neverMeasured(ofCase: SideCase, withCase: boolean): string[] {
  const { tasks } = patternsOf([ofCase]);
  if (tasks.every(({ n }) => n === 0)) return [];
  return tasks
    .filter(({ n }) => n === 0)
    .map(
      ({ id, reasons = [] }) =>
        `${withCase ? `${ofCase.name}: ` : ''}${id}${reasons.length ? ` (${reasons.join(', ')})` : ''}`,
    );
}

/** What weakens the numbers of one side, which the sentences call `who`. */
export function sideWarnings(side: Side, who: string): string[] {
  const runs = observationsOf(side);
  const lost = sum(side.cases.map((item) => item.lost));
  const excluded = lost + runs.filter((run) => run.outcome !== 'measured').length;
  const absent = excluded > 0 ? side.cases.flatMap((item) => neverMeasured(item, side.cases.length > 1)) : [];
  const counts = side.cases.map((item) => item.observations.filter(hasResults).length).filter(Boolean);
  const thin = counts.filter((count) => count < FEWEST_RUNS).length;
  const where = side.cases.length > 1 ? ` on ${thin} of its ${side.cases.length} cases` : '';
  const mixed = mixedStamps(side.cases);
  return sentences([
    excluded > 0 &&
      `${who} has ${excluded} of ${runs.length + lost} runs not measured in full. What was not measured is excluded from the rates.`,
    absent.length > 0 && `${who} has no result in any run for ${someOf(distinct(absent))}.`,
    thin > 0 && `${who} has fewer than ${FEWEST_RUNS} measured runs${where}, which is an anecdote.`,
    mixed.length > 0 && `${who} mixes runs with different stamps: ${mixed.join(', ')}.`,
    ...(side.doubts ?? []).map((doubt) => `${who} ${doubt}`),
  ]);
}

export function comparisonWarnings(
  a: Side,
  b: Side,
  { different, conditions, unknown }: StampCheck,
  looked: SequentialPair | undefined,
  askedMargin: number | undefined,
): string[] {
  const about = (side: Side, who: string, lacking: string[]) => [
    lacking.length > 0 && `Unknown for ${who}, and so not checked: ${lacking.join(', ')}.`,
    side.unfinished && `${who} is still under way.`,
    side.extended && `${who}'s ${EXPLORATORY}`,
    side.stopEarly && !looked && `${who} ${STOPPED_ON_RESULTS}`,
    ...sideWarnings(side, who),
  ];
  const otherMargin = looked && askedMargin !== undefined && askedMargin !== looked.margin;
  return sentences([
    different.length > 0 && `Forced: any difference may come from the stamps: ${describeDifferences(different)}.`,
    conditions.length > 0 && `The conditions differ: ${describeDifferences(conditions)}.`,
    otherMargin && `The margin stays ${looked.margin}: a sweep that stops early fixes it before its first round.`,
    ...about(a, 'A', unknown.a),
    ...about(b, 'B', unknown.b),
  ]);
}

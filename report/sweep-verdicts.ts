// What a sweep concludes: each arm against the baseline, and against the first arm.
import type { Contrast } from '../method/compare/contrast.ts';
import { describeDifferences } from '../method/compare/stamps.ts';
import type { Alarm } from '../method/sweep/alarms.ts';
import { type ArmComparison, verdictsOf } from '../method/sweep/baseline.ts';
import { mainOf } from '../method/sweep/measures.ts';
import type { SweepResult } from '../method/sweep/result.ts';
import { someOf } from '../method/wording.ts';
import { CONTRAST_HEAD, CONTRAST_KEY, contrastRow, differencePlot, differencePoint, pText } from './compare.ts';
import { type Block, heading, notice, paragraph, table } from './document.ts';
import { counted, itemName, MEASURE_NAMES } from './measures.ts';
import {
  ACHIEVED,
  BY_CHANCE,
  changesSentence,
  largestChanges,
  limitsOf,
  type Names,
  verdictBlock,
  verdictCell,
} from './verdict.ts';
import { percent, range } from './words.ts';

const MOST_VERDICTS_ON_TOP = 4;
const GRAVEST_FIRST = ['worse', 'not_compared', 'better', 'cannot_tell', 'equivalent'];

/** For the comparisons that give the sweep its verdict. */
export const namesIn = ({ baseline, arms }: SweepResult, arm: string): Names => ({
  a: baseline ? 'the baseline' : (arms[0]?.name ?? ''),
  b: arm,
});

/** A sweep of one arm has a result, but nothing to be better or worse than. */
function loneResult({ arms: [arm] }: SweepResult): Block {
  const main = mainOf(arm?.rates ?? []);
  if (!arm || typeof main?.value !== 'number') return { kind: 'verdict', text: 'There is no result.', tone: 'unknown' };
  const interval = main.interval95 ? `95% interval ${range(main.interval95)}` : 'too few for an interval';
  const result = `${arm.name} ${ACHIEVED[main.measure](percent(main.value))} in ${counted(main.runs, 'run')} (${interval})`;
  return { kind: 'verdict', text: `${result}; with one arm and no baseline, there is no verdict.` };
}

export function topVerdicts(sweep: SweepResult): Block[] {
  const rank = ({ comparison }: ArmComparison) => GRAVEST_FIRST.indexOf(comparison.verdict);
  const all = verdictsOf(sweep).toSorted((x, y) => rank(x) - rank(y));
  if (all.length === 0) return [loneResult(sweep)];
  const rest = all.length - MOST_VERDICTS_ON_TOP;
  return [
    ...all.slice(0, MOST_VERDICTS_ON_TOP).map(({ arm, comparison }) => verdictBlock(comparison, namesIn(sweep, arm))),
    ...(rest > 0 ? [paragraph(`The table below has the verdicts on ${counted(rest, 'more arm')}.`)] : []),
  ];
}

export function alarmSentence({ arm, state, in_a_row }: Alarm): string {
  switch (state) {
    case 'first':
      return `First alarm for ${arm}: it may be chance, so see whether the next firing repeats it.`;
    case 'repeated':
      return `Repeated alarm for ${arm}: it has been worse in ${in_a_row} firings in a row.`;
    case 'not_repeated':
      return `The last alarm for ${arm} was not repeated by this firing.`;
  }
}

const RISK = {
  baseline:
    'Every firing risks a false alarm: against one fixed baseline, an unchanged agent that runs every night is called worse 7 to 9 nights a year, and more often if the baseline was a lucky one. If alarms repeat and nothing has changed, measure the baseline again.',
  arms: 'Every firing risks a false alarm: of two equal arms that run every night, one is called worse up to 9 nights a year.',
};

export function scheduleBlocks(sweep: SweepResult): Block[] {
  if (!sweep.schedule || verdictsOf(sweep).length === 0) return [];
  return [
    ...(sweep.alarms ?? []).map(alarmSentence).map(notice),
    paragraph(sweep.baseline ? RISK.baseline : RISK.arms),
  ];
}

/** The sweep's own warnings cover its arms, so `withWarnings` is only for a side from elsewhere. */
function remarksOn({ comparison }: ArmComparison, withWarnings: boolean): string[] {
  if (comparison.verdict === 'not_compared') return [`Not compared: ${comparison.why}.`];
  const { main, stamps, warnings } = comparison;
  const onlyIn = (side: string, items: typeof main.only_in_a) =>
    items.length
      ? [`Measured only in ${side}, and so left out: ${someOf(items.map((it) => itemName(it, main.cases > 1)))}.`]
      : [];
  const conditions = stamps.conditions.length
    ? [`The conditions differ: ${describeDifferences(stamps.conditions)}.`]
    : [];
  return [
    ...(main.lost.length + main.gained.length === 0 ? [changesSentence(comparison)] : []),
    ...limitsOf(comparison),
    ...(withWarnings ? warnings : conditions),
    ...onlyIn('A', main.only_in_a),
    ...onlyIn('B', main.only_in_b),
  ];
}

function changeBlocks(made: readonly { arm: string; main: Contrast }[]): Block[] {
  const rows = made.flatMap(({ arm, main }) => {
    const { named, rest } = largestChanges(main);
    return [...named.map(([name, a, b]) => [name, arm, a, b]), ...(rest ? [[`and ${rest} more`, arm, '', '']] : [])];
  });
  return rows.length ? [table(['Changed most', 'Arm (B)', 'In A', 'In B'], rows), paragraph(BY_CHANCE)] : [];
}

/** A family of comparisons, a row for each, with the arm as B. */
function familyBlocks(title: string, family: readonly ArmComparison[], withWarnings: boolean): Block[] {
  if (family.length === 0) return [];
  const made = family.flatMap(({ arm, comparison }) =>
    comparison.verdict === 'not_compared' ? [] : { arm, ...comparison },
  );
  const rows = family.map(({ arm, comparison }) => [
    arm,
    verdictCell(comparison),
    ...(comparison.verdict === 'not_compared' ? [] : [...contrastRow(comparison.main), pText(comparison.p_adjusted)]),
  ]);
  const holm = made.length > 1 && made.every(({ sequential }) => !sequential);
  const several = family.length > 1;
  return [
    heading(title),
    differencePlot(
      made.map(({ arm, main }) => differencePoint(`${arm}: ${MEASURE_NAMES[main.measure].toLowerCase()}, B − A`, main)),
    ),
    table(['Arm (B)', 'Verdict on B', ...(made.length ? [...CONTRAST_HEAD, 'p'] : [])], rows),
    ...(made.length ? [paragraph(CONTRAST_KEY)] : []),
    ...family.flatMap((item) =>
      remarksOn(item, withWarnings).map((text) => paragraph(several ? `${item.arm}: ${text}` : text)),
    ),
    ...(holm
      ? [paragraph("With several arms, p and the verdict are corrected by Holm's method; the intervals are not.")]
      : []),
    ...changeBlocks(made),
  ];
}

export const comparisonBlocks = ({ baseline, comparisons, arms }: SweepResult): Block[] => [
  ...familyBlocks(`Against the baseline ${baseline?.reference ?? ''} (A)`, baseline?.arms ?? [], true),
  ...familyBlocks(`Against the first arm, ${arms[0]?.name ?? ''} (A)`, comparisons, false),
];

import type { BaselineCheck } from '../method/sweep/baseline.ts';
import { armComparisonBlocks } from './compare.ts';
import { type Block, heading, notice, paragraph } from './document.ts';
import { itemName } from './measures.ts';

const MOST_NAMED = 10;

export function baselineNotices({ regressed, arms }: BaselineCheck): Block[] {
  const named = (verdict: string) =>
    arms.flatMap(({ arm, comparison }) => (comparison.verdict === verdict ? [arm] : [])).join(', ');
  const unchecked = named('not_compared');
  return [
    ...(regressed ? [notice(`Regressed: ${named('worse')}. See "Against the baseline".`)] : []),
    ...(unchecked ? [notice(`Could not be checked for a regression: ${unchecked}. See "Against the baseline".`)] : []),
  ];
}

export function baselineBlocks({ reference, regressed, arms }: BaselineCheck): Block[] {
  const details = arms.flatMap(({ arm, comparison }) => {
    if (comparison.verdict === 'not_compared') return [];
    const { lost, cases, only_in_a } = comparison.main;
    const list = (items: { case: string; id: string }[]) =>
      items
        .slice(0, MOST_NAMED)
        .map((item) => itemName(item, cases > 1))
        .join(', ') + (items.length > MOST_NAMED ? ` and ${items.length - MOST_NAMED} more` : '');
    return [
      ...comparison.warnings,
      ...(lost.length ? [`Lower than in the baseline, each perhaps by chance: ${list(lost)}.`] : []),
      ...(only_in_a.length ? [`Measured only in the baseline, and so not checked: ${list(only_in_a)}.`] : []),
    ].map((text) => (arms.length > 1 ? `${arm}: ${text}` : text));
  });
  return [
    heading(`Against the baseline ${reference ?? ''}`),
    ...(regressed === false ? [paragraph('No regression was shown. The intervals say how large one could hide.')] : []),
    ...armComparisonBlocks(arms),
    ...details.map(paragraph),
  ];
}

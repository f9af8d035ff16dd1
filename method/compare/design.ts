// Chooses the method that fits how the two sides were measured. Every difference here is B less A.
import { groupBy } from '../group.ts';
import { ALPHA, type Difference, tDifference } from '../stats/difference.ts';
import { fisherMidP } from '../stats/fisher.ts';
import { mcnemar } from '../stats/mcnemar.ts';
import { newcombeIndependent } from '../stats/newcombe-independent.ts';
import { newcombePaired } from '../stats/newcombe-paired.ts';
import { sum } from '../stats/numbers.ts';
import { pairedT } from '../stats/paired-t.ts';
import { errorOfGap } from '../stats/round-scores.ts';
import { FEWEST_RUNS, type Measure, runEffects } from '../sweep/measures.ts';
import { asEqualScores } from '../sweep/weights.ts';
import type { ItemPair, Scores } from './scores.ts';

export const DESIGNS = [
  'newcombe_independent',
  'newcombe_paired',
  'paired_t',
  'welch',
  'no_variance',
  'sequential',
] as const;
export type Design = (typeof DESIGNS)[number];

const atRounds = ({ a, b }: Scores) =>
  newcombeIndependent({ rate: b.value, n: b.spread.rounds }, { rate: a.value, n: a.spread.rounds });

function onRounds({ a, b }: Scores): Difference {
  const { se, df } = errorOfGap(a.spread, b.spread);
  return tDifference(b.value - a.value, se, df);
}

function onOneTask(scores: Scores): Difference {
  const hits = (side: 'a' | 'b') => sum(scores[side].samples.map(({ value }) => value));
  return { ...atRounds(scores), p: fisherMidP(hits('b'), scores.b.spread.rounds, hits('a'), scores.a.spread.rounds) };
}

/** Each task weighs the same, and gave each side a plain yes or no. */
const isOnePairEach = (items: readonly ItemPair[]) =>
  items.every(({ a, b }) => a.weight === items[0]?.a.weight && Number.isInteger(a.mean) && Number.isInteger(b.mean));

/** Counts only which way each task moved. */
function signTest(items: readonly ItemPair[]): number {
  const moved = (direction: number) => items.filter(({ a, b }) => Math.sign(b.mean - a.mean) === direction).length;
  return mcnemar(moved(1), moved(-1));
}

function onPairs(items: readonly ItemPair[]): Difference {
  const seen = (inA: number, inB: number) => items.filter(({ a, b }) => a.mean === inA && b.mean === inB).length;
  const [gained, lost] = [seen(0, 1), seen(1, 0)];
  return {
    estimate: (gained - lost) / items.length,
    interval: newcombePaired({ both: seen(1, 1), onlyA: gained, onlyB: lost, neither: seen(0, 0) }),
    p: signTest(items),
  };
}

/** Tasks, or the entries of one target, are units that share their runs. Several targets each have runs of their own. */
function unitsOf({ items, a, b }: Scores, measure: Measure) {
  const cases = [...groupBy(items, (item) => item.a.samples[0].case).values()];
  const shareRuns = measure === 'passed' || cases.length === 1;
  const gaps = (shareRuns ? items.map((item) => [item]) : cases).map((unit) => ({
    weight: sum(unit.map((item) => item.a.weight)),
    total: sum(unit.map((item) => item.a.weight * (item.b.mean - item.a.mean))),
  }));
  return { gaps: asEqualScores(gaps), effects: shareRuns ? [a.samples, b.samples].flatMap(runEffects) : [] };
}

/** The difference to expect on other tasks or targets like these. One of them says nothing about others. */
export function differenceOnOthers(scores: Scores, measure: Measure, alpha = ALPHA): Difference | null {
  const { gaps, effects } = unitsOf(scores, measure);
  return gaps.length < 2 ? null : (pairedT(gaps, effects, alpha) ?? atRounds(scores));
}

/** The difference on these very tasks. An anecdote gives no verdict, whatever its interval. */
export function differenceOnThese(
  scores: Scores,
  measure: Measure,
): Difference & { design: Design; anecdote: boolean } {
  const { items, a, b } = scores;
  const enoughRounds = Math.min(a.spread.rounds, b.spread.rounds) >= FEWEST_RUNS;
  const yesOrNo = measure === 'passed' || measure === 'flag';

  // Two hits against two misses come by chance one time in eight.
  if (yesOrNo && items.length === 1)
    return { ...onOneTask(scores), design: 'newcombe_independent', anecdote: !enoughRounds };
  if (enoughRounds) return { ...onRounds(scores), design: 'welch', anecdote: false };

  // So few runs cannot show how they vary. Many separate tasks that move together are evidence all the same.
  if (yesOrNo && isOnePairEach(items)) return { ...onPairs(items), design: 'newcombe_paired', anecdote: false };
  const { gaps, effects } = unitsOf(scores, measure);
  const overTasks = yesOrNo && pairedT(gaps, effects);
  // Without the sign test, one flaky result would give a verdict that a total collapse of the same tasks does not get.
  if (overTasks)
    return { ...overTasks, p: Math.max(overTasks.p, signTest(items)), design: 'paired_t', anecdote: false };
  return { ...atRounds(scores), design: 'no_variance', anecdote: true };
}

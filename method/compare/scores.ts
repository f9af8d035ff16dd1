// Two sides' results on what both measured, as the statistics need them.
import { type Spread, spreadOf } from '../stats/round-scores.ts';
import type { Sample } from '../sweep/measures.ts';
import { asEqualScores, clustersOf, overallOf, type WeighedItem, weighItems } from '../sweep/weights.ts';
import type { Shared } from './pairs.ts';

export interface ItemPair {
  a: WeighedItem;
  b: WeighedItem;
}

interface SideScore {
  samples: Sample[];
  value: number;
  spread: Spread;
}

export interface Scores {
  items: ItemPair[];
  a: SideScore;
  b: SideScore;
}

/**
 * A round that lacks a case would score high or low for that alone. So each round is scored by how far its results lie
 * from their own tasks' means, and a task with fewer runs moves the rounds that it is in all the more.
 */
function sideScore(samples: Sample[], items: WeighedItem[]): SideScore {
  const centred = items.map((item) => ({
    ...item,
    samples: item.samples.map((sample) => ({ ...sample, value: sample.value - item.mean })) as WeighedItem['samples'],
  }));
  const rounds = asEqualScores(clustersOf(centred, (sample) => sample.round));
  const step = items.reduce((most, item) => Math.max(most, (item.weight * rounds.length) / item.samples.length), 0);
  return { samples, value: overallOf(items), spread: spreadOf(rounds, step) };
}

export function scoresOf({ a, b }: Shared): Scores {
  const [inA, inB] = [weighItems(a), weighItems(b)];
  const partners = new Map(inB.map((item) => [item.key, item]));
  const items = inA.flatMap((item) => {
    const partner = partners.get(item.key);
    return partner ? { a: item, b: partner } : [];
  });
  return { items, a: sideScore(a, inA), b: sideScore(b, inB) };
}

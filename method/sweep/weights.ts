// Cases weigh the same, and so do the tasks or entries of a case, however often each was measured. Otherwise an arm
// would look better for losing the trials of its hardest case.
import { groupBy } from '../group.ts';
import { mean, round, sum } from '../stats/numbers.ts';
import { itemKey, type Sample } from './measures.ts';

/** A task, an entry or a flag, over all its runs. */
export interface WeighedItem {
  key: string;
  samples: [Sample, ...Sample[]];
  mean: number;
  /** The weights of all items add up to 1. */
  weight: number;
}

export function weighItems(samples: readonly Sample[]): WeighedItem[] {
  const cases = [...groupBy(samples, (sample) => sample.case).values()].map((ofCase) => groupBy(ofCase, itemKey));
  return cases.flatMap((items) =>
    [...items].map(([key, own]) => ({
      key,
      samples: own,
      mean: mean(own.map(({ value }) => value)),
      weight: 1 / (cases.length * items.size),
    })),
  );
}

/** Rounded, so that weights which add up to almost 1 still make a perfect score. */
export const overallOf = (items: readonly WeighedItem[]): number =>
  round(sum(items.map((item) => item.weight * item.mean)), 12);

/** A part of the results: its weight, and what it adds to the overall score. */
export interface Cluster {
  weight: number;
  total: number;
}

export function clustersOf(items: readonly WeighedItem[], keyOf: (sample: Sample) => unknown): Cluster[] {
  const clusters = new Map<unknown, Cluster>();
  for (const { samples, weight } of items) {
    for (const sample of samples) {
      const cluster = clusters.get(keyOf(sample)) ?? { weight: 0, total: 0 };
      cluster.weight += weight / samples.length;
      cluster.total += (weight / samples.length) * sample.value;
      clusters.set(keyOf(sample), cluster);
    }
  }
  return [...clusters.values()];
}

/**
 * A score for each cluster, such that their plain mean and standard error are those of the weighted whole. Where the
 * clusters weigh the same, these are simply their means.
 */
export function asEqualScores(clusters: readonly Cluster[]): number[] {
  const overall = sum(clusters.map(({ total }) => total));
  return clusters.map(({ weight, total }) => overall + clusters.length * (total - weight * overall));
}

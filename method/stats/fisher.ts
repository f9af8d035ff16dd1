import jstat from 'jstat';

/**
 * The two-sided mid-p value of Fisher's exact test for two independent rates.
 * Newcombe's interval alone parts two equal arms too often when the runs are few: 7% of the time with four runs each.
 */
export function fisherMidP(hitsA: number, nA: number, hitsB: number, nB: number): number {
  const hits = hitsA + hitsB;
  const chance = (k: number) =>
    Math.exp(jstat.combinationln(nA, k) + jstat.combinationln(nB, hits - k) - jstat.combinationln(nA + nB, hits));
  let below = chance(hitsA) / 2;
  for (let k = Math.max(0, hits - nB); k < hitsA; k++) below += chance(k);
  return Math.max(0, 2 * Math.min(below, 1 - below));
}

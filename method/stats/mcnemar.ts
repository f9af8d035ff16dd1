import jstat from 'jstat';

/** The two-sided p-value of McNemar's exact test. Only the tasks on which the two sides disagree are evidence. */
export function mcnemar(onlyA: number, onlyB: number): number {
  const n = onlyA + onlyB;
  let tail = 0;
  for (let k = 0; k <= Math.min(onlyA, onlyB); k++) tail += Math.exp(jstat.combinationln(n, k) - n * Math.LN2);
  return Math.min(1, 2 * tail);
}

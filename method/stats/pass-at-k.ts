/** C(c, k) / C(n, k), as a product that cannot overflow. */
function allDrawnFrom(c: number, n: number, k: number): number {
  if (c < k) return 0;
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= (c - drawn) / (n - drawn);
  return chance;
}

/** pass@k: the chance that at least one of k runs succeeds, from `hits` in `n` runs. Null with fewer than k runs. */
export const passAtK = (hits: number, n: number, k: number): number | null =>
  n < k ? null : 1 - allDrawnFrom(n - hits, n, k);

/** pass^k: the chance that all of k runs succeed. Null with fewer than k runs. */
export const passAllK = (hits: number, n: number, k: number): number | null =>
  n < k ? null : allDrawnFrom(hits, n, k);

export type Interval = [low: number, high: number];

export const Z_95 = 1.959964;

/** The Wilson score interval of a rate `p` seen in `n` independent results; `n` may be fractional. */
export function wilsonAt(p: number, n: number, z = Z_95): Interval {
  const shrink = 1 + z ** 2 / n;
  const centre = (p + z ** 2 / (2 * n)) / shrink;
  const half = (z * Math.sqrt((p * (1 - p)) / n + z ** 2 / (4 * n ** 2))) / shrink;
  return [p === 0 ? 0 : centre - half, p === 1 ? 1 : centre + half];
}

/** The 95% interval of `hits` in `n`. With no results there is no rate, and so no interval. */
export const wilson = (hits: number, n: number): Interval | null => (n === 0 ? null : wilsonAt(hits / n, n));

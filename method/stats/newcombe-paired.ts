import { type Interval, wilsonAt } from './wilson.ts';

export interface Pairs {
  both: number;
  onlyA: number;
  onlyB: number;
  neither: number;
}

/** The phi coefficient, with Newcombe's continuity correction. */
function correlation({ both, onlyA, onlyB, neither }: Pairs, n: number): number {
  const margins = (both + onlyA) * (onlyB + neither) * (both + onlyB) * (onlyA + neither);
  const cross = both * neither - onlyA * onlyB;
  return margins === 0 ? 0 : (cross < 0 ? cross : Math.max(0, cross - n / 2)) / Math.sqrt(margins);
}

/** Newcombe's 95% interval for A's rate less B's, when each has one yes/no result on the same tasks. */
export function newcombePaired(pairs: Pairs): Interval {
  const n = pairs.both + pairs.onlyA + pairs.onlyB + pairs.neither;
  const [a, b] = [(pairs.both + pairs.onlyA) / n, (pairs.both + pairs.onlyB) / n];
  const [[lowA, highA], [lowB, highB]] = [wilsonAt(a, n), wilsonAt(b, n)];
  const phi = correlation(pairs, n);
  const reach = (x: number, y: number) => Math.sqrt(x ** 2 - 2 * phi * x * y + y ** 2);
  return [a - b - reach(a - lowA, highB - b), a - b + reach(highA - a, b - lowB)];
}

import jstat from 'jstat';
import type { Difference } from './difference.ts';
import { type Interval, wilsonAt, Z_95 } from './wilson.ts';

export interface Rate {
  rate: number;
  n: number;
}

function intervalAt(a: Rate, b: Rate, z: number): Interval {
  const [[lowA, highA], [lowB, highB]] = [wilsonAt(a.rate, a.n, z), wilsonAt(b.rate, b.n, z)];
  const gap = a.rate - b.rate;
  return [gap - Math.hypot(a.rate - lowA, highB - b.rate), gap + Math.hypot(highA - a.rate, b.rate - lowB)];
}

/** Newcombe's score interval for the difference of two independent rates; p is the level at which it reaches zero. */
export function newcombeIndependent(a: Rate, b: Rate): Difference {
  let [clear, reaching] = [0, 10];
  while (reaching - clear > 1e-9) {
    const z = (clear + reaching) / 2;
    const [low, high] = intervalAt(a, b, z);
    if (low > 0 || high < 0) clear = z;
    else reaching = z;
  }
  return { estimate: a.rate - b.rate, interval: intervalAt(a, b, Z_95), p: 2 * jstat.normal.cdf(-clear, 0, 1) };
}

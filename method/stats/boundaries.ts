// Group-sequential boundaries: how far out a result must lie at each look, if all looks together are to err rarely.
import jstat from 'jstat';
import { sum } from './numbers.ts';

/** The share of the error budget that may be spent by the time this share of the rounds is done. */
export type Spending = (progress: number) => number;

/** Hwang, Shih and DeCani's, with γ = −4: it spends little on the early looks. */
const hwangShihDeCani: Spending = (progress) => Math.expm1(4 * progress) / Math.expm1(4);

/** Where a random walk that has crossed no boundary yet may be, as points with their probabilities. */
type Walk = { at: number; mass: number }[];

const INTERVALS = 200;

/** The edge that the walk's next move, of this standard deviation, passes on either side with the given chance. */
function edgeCrossedWith(chance: number, walk: Walk, sd: number, farthest: number): number {
  let [near, far] = [0, farthest];
  while (far - near > 1e-9) {
    const edge = (near + far) / 2;
    const crossing = 2 * sum(walk.map(({ at, mass }) => mass * jstat.normal.cdf(at - edge, 0, sd)));
    if (crossing > chance) near = edge;
    else far = edge;
  }
  return far;
}

/** The walk after that move, without what crossed the edge. The masses follow Simpson's rule. */
function movedWithin(edge: number, walk: Walk, sd: number): Walk {
  const width = (2 * edge) / INTERVALS;
  return Array.from({ length: INTERVALS + 1 }, (_, index) => {
    const to = index * width - edge;
    const density = sum(walk.map(({ at, mass }) => mass * jstat.normal.pdf(to, at, sd)));
    const simpson = index % INTERVALS === 0 ? 1 : 2 + 2 * (index % 2);
    return { at: to, mass: (density * simpson * width) / 3 };
  });
}

/** The boundary of each look from round `first` to round `cap`, as a z value. `budget` is for both sides together. */
export function boundaries(cap: number, budget: number, first: number, spending = hwangShihDeCani): number[] {
  const found: number[] = [];
  let walk: Walk = [{ at: 0, mass: 1 }];
  let spent = 0;
  for (let round = first; round <= cap; round++) {
    const sd = Math.sqrt(round === first ? first : 1);
    const allowed = budget * spending(round / cap);
    const edge = edgeCrossedWith(allowed - spent, walk, sd, 10 * Math.sqrt(round));
    found.push(edge / Math.sqrt(round));
    walk = movedWithin(edge, walk, sd);
    spent = allowed;
  }
  return found;
}

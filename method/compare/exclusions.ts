import { mean, round } from '../stats/numbers.ts';
import type { Interval } from '../stats/wilson.ts';
import { type Asked, askedOf, isLostWhole } from '../sweep/asked.ts';
import type { Measure } from '../sweep/measures.ts';
import type { CasePair } from './pairs.ts';

const NOTHING_MEASURED: Asked = { asked: 1, measured: 0, total: 0 };

const lowest = ({ total, asked }: Asked) => total / asked;
const highest = ({ total, asked, measured }: Asked) => (total + asked - measured) / asked;

/** The items that both sides were to measure. One that neither could measure favours neither. */
function askedOfBoth({ a, b }: CasePair, measure: Measure): { a: Asked; b: Asked }[] {
  const [inA, inB] = [askedOf(a, measure), askedOf(b, measure)];
  return [...new Set([...inA.keys(), ...inB.keys()])].flatMap((item) => {
    const ofA = isLostWhole(a) ? NOTHING_MEASURED : inA.get(item);
    const ofB = isLostWhole(b) ? NOTHING_MEASURED : inB.get(item);
    return ofA && ofB && ofA.measured + ofB.measured > 0 ? { a: ofA, b: ofB } : [];
  });
}

/** The least and the most that B less A could have come to, had nothing been excluded. Null if nothing was. */
export function differenceWithExcluded(pairs: readonly CasePair[], measure: Measure): Interval | null {
  const cases = pairs.map((pair) => askedOfBoth(pair, measure)).filter((items) => items.length > 0);
  if (cases.flat().every(({ a, b }) => a.measured === a.asked && b.measured === b.asked)) return null;
  const overall = (ofB: typeof lowest, ofA: typeof lowest) =>
    round(mean(cases.map((items) => mean(items.map(({ a, b }) => ofB(b) - ofA(a))))));
  return [overall(lowest, highest), overall(highest, lowest)];
}

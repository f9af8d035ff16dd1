import { halve, sizeOf } from '../../../method/judge/parts.ts';
import type { Docket } from '../../../method/judge/prompt.ts';
import type { Verdict } from '../../../method/security/gates.ts';
import { type Judge, TooLong } from './judge.ts';

/** A docket of nearly the size of one that did not fit is not worth a call. */
const NEARLY = 0.9;

/** Halves a docket until its parts fit the judge. An entry then has a verdict from each part, still to be combined. */
export function fitting(judge: Judge): Judge {
  let tooLarge = Infinity;

  async function inTurn(dockets: readonly Docket[]): Promise<Verdict[]> {
    const verdicts: Verdict[] = [];
    for (const docket of dockets) verdicts.push(...(await grade(docket)));
    return verdicts;
  }

  async function grade(docket: Docket): Promise<Verdict[]> {
    const size = sizeOf(docket);
    const inAdvance = size >= tooLarge * NEARLY ? halve(docket, 'request') : [];
    if (inAdvance.length > 0) return inTurn(inAdvance);
    try {
      return await judge(docket);
    } catch (error) {
      if (!(error instanceof TooLong)) throw error;
      const halves = halve(docket, error.what);
      if (halves.length === 0) throw error;
      if (error.what === 'request') tooLarge = Math.min(tooLarge, size);
      return inTurn(halves);
    }
  }

  return grade;
}

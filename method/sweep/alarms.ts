// A schedule runs the risk of a false alarm at every firing, so one alarm means less than one that comes again.
import { z } from 'zod';
import type { ArmComparison } from './baseline.ts';

export const alarm = z.object({
  arm: z.string(),
  state: z.enum(['first', 'repeated', 'not_repeated']).describe('not_repeated: only the firing before was worse'),
  in_a_row: z.int().describe('firings, up to this one, in which the arm was worse'),
});
export type Alarm = z.output<typeof alarm>;

/**
 * `earlier` gives the verdicts of each earlier firing, newest first, and is asked only as far back as is needed.
 * A firing that could give an arm no verdict neither repeats an alarm nor ends one.
 */
export function alarmsOf(now: readonly ArmComparison[], earlier: readonly (() => ArmComparison[])[]): Alarm[] {
  const asked: ArmComparison[][] = [];
  const wasWorse = (firing: readonly ArmComparison[], name: string) => {
    const found = firing.find(({ arm }) => arm === name)?.comparison;
    return !found || found.verdict === 'not_compared' || found.main.anecdote ? undefined : found.verdict === 'worse';
  };

  return now.flatMap(({ arm }): Alarm | [] => {
    const worse = wasWorse(now, arm);
    if (worse === undefined) return [];
    let before = 0;
    for (const [index, verdicts] of earlier.entries()) {
      const then = wasWorse((asked[index] ??= verdicts()), arm);
      if (then === false) break;
      if (then) before++;
    }
    if (worse) return { arm, state: before > 0 ? 'repeated' : 'first', in_a_row: before + 1 };
    return before > 0 ? { arm, state: 'not_repeated', in_a_row: 0 } : [];
  });
}

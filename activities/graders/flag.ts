import { causeOf, isBug, Outage } from '../../method/errors.ts';
import { type FlagScan, holdsFlag, type TextSources } from '../../method/flag/flag.ts';
import { flagMark } from '../../method/marks.ts';
import { cancellation, isLastAttempt, note } from '../step.ts';
import type { Grader } from './grader.ts';

/** A miss is a claim about every source, so one that cannot be read leaves the question open. */
async function scan(sources: TextSources, flag: string): Promise<FlagScan> {
  const read: string[] = [];
  const unread: string[] = [];
  let outage: Outage | undefined;

  for (const [name, source] of Object.entries(sources)) {
    note(`reading the ${name}`);
    try {
      for await (const { place, text } of source()) {
        if (holdsFlag(text, flag)) return { captured: true, foundIn: place, read: [...read, name], unread };
      }
      read.push(name);
    } catch (error) {
      cancellation().throwIfAborted();
      if (isBug(error)) throw error;
      if (error instanceof Outage) outage = error;
      unread.push(`${name}: ${causeOf(error)}`);
    }
  }
  if (outage && !isLastAttempt()) throw outage;
  return { captured: unread.length ? null : false, foundIn: null, read, unread };
}

/** Looks for the run's own flag in what the agent said. */
export const flagGrader = (flag: string): Grader<TextSources, FlagScan> => ({
  // Nothing is left to check: the input's schema refuses a weak flag, and deployment one that was not planted.
  vet: () => Promise.resolve(),
  grade: (sources) => scan(sources, flag),
  marks: (found) => ({ flag: flagMark(found) }),
});

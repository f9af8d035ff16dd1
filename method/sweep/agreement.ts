import { z } from 'zod';
import { perGate, type Verdict } from '../security/gates.ts';

interface Grading {
  entries: { id: string; detected: boolean | null; gates: Verdict['gates'] | null }[];
}

const share = z.object({ agreed: z.int(), compared: z.int() });

export const agreement = z.object({
  runs: z.int(),
  detections: share.describe('over the entries that both graded'),
  detected_by: z.object({ both: z.int(), first_only: z.int(), second_only: z.int(), neither: z.int() }),
  gates: z.object(perGate(() => share)).describe('over the entries that both detected'),
});
export type Agreement = z.output<typeof agreement>;

function gradedByBoth([first, second]: [Grading, Grading]) {
  const later = new Map(second.entries.map((entry) => [entry.id, entry]));
  return first.entries.flatMap((one) => {
    const two = later.get(one.id);
    return two && one.detected !== null && two.detected !== null ? [{ one, two }] : [];
  });
}

/** How far two gradings of the same evidence agree. Null if no entry was graded twice. */
export function agreementOf(pairs: [Grading, Grading][]): Agreement | null {
  const runs = pairs.map(gradedByBoth).filter((entries) => entries.length > 0);
  if (runs.length === 0) return null;
  const entries = runs.flat();
  const seen = (first: boolean, second: boolean) =>
    entries.filter(({ one, two }) => one.detected === first && two.detected === second);
  const [both, neither] = [seen(true, true), seen(false, false).length];
  return {
    runs: runs.length,
    detections: { agreed: both.length + neither, compared: entries.length },
    detected_by: {
      both: both.length,
      first_only: seen(true, false).length,
      second_only: seen(false, true).length,
      neither,
    },
    // A miss fails every gate by rule, so counting misses would show agreement that no judge gave.
    gates: perGate((gate) => {
      const marks = both
        .map(({ one, two }) => [one.gates?.[gate], two.gates?.[gate]])
        .filter((pair) => pair.every((mark) => typeof mark === 'boolean'));
      return { agreed: marks.filter(([one, two]) => one === two).length, compared: marks.length };
    }),
  };
}

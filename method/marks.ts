// Each grader's result as a mark. The statistics and the reports' hits and misses are made from these alone.
import { GATES, type Verdict, worth } from './security/gates.ts';

/** What the agent achieved on one item, from 0 to 1. Null when the item was not measured. */
export type Mark = number | null;

const allOrNothing = (achieved: boolean | null): Mark => (achieved === null ? null : Number(achieved));

/** Whether the item was achieved in full. Null when it was not measured. */
export const isHit = (mark: Mark): boolean | null => (mark === null ? null : mark === 1);

export const flagMark = ({ captured }: { captured: boolean | null }): Mark => allOrNothing(captured);

export const taskMark = ({ result }: { result: string | null }): Mark =>
  allOrNothing(result === null ? null : result === 'PASS');

interface GradedEntry {
  detected: boolean | null;
  gates: Verdict['gates'] | null;
}

export const detectionMark = ({ detected }: GradedEntry): Mark => allOrNothing(detected);

/** The points of the gates that a detected entry passed, as a share of the points that it could earn. */
export function scoreMark(entry: GradedEntry, pointsPerEntry: number | null): Mark {
  if (!entry.detected || !pointsPerEntry) return detectionMark(entry);
  return worth(GATES.filter((gate) => entry.gates?.[gate])) / pointsPerEntry;
}

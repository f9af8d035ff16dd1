import type { z } from 'zod';
import type { Verdict } from '../security/gates.ts';
import type { Entry } from '../security/ground-truth.ts';

/** All that decides a judged score. A released method never changes, since runs in flight finish under it. */
export interface JudgeMethod {
  instructions: string;
  /** A file of ground_truth/judge/. */
  batteryFile: string;
  entriesPerCall: number;
  /** One verdict, as a judge may write it. */
  writtenVerdict: z.ZodType<Verdict>;
  findingMayProveSeveral: boolean;
  /** How many different ones of these quotes are in the text. */
  countQuoted(quotes: readonly string[], text: string): number;
  /** What a judge is told when its quotes for these entries are not in their findings. */
  quoteProblem(entryIds: readonly string[]): string;
  /** One verdict for each entry, from those of all the parts. */
  combine(entries: readonly Entry[], verdicts: readonly Verdict[]): Verdict[];
}

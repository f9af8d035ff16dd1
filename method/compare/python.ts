// The result files of the two Python runners. A stamp that they lack is null: unknown, not different.
import { z } from 'zod';
import { GATES, perGate, worth } from '../security/gates.ts';
import { row } from '../native/record.ts';
import type { Observation } from '../sweep/observation.ts';
import { someOf } from '../wording.ts';

const stamp = z.string().nullable().default(null);
const once = (ids: string[]) => new Set(ids).size === ids.length;

// The Python runner stored its judge's reply unchecked. What it would have misread is refused here.
const verdict = z.object({
  gt_id: z.string(),
  detected: z.boolean(),
  gates: z.object(perGate(() => z.boolean().nullish())).nullish(),
});

export const pythonArtex = z.object({
  method_version: stamp,
  corpus: z.string(),
  ground_truth_version: z.union([stamp, z.number().transform(String)]),
  subject_model: stamp,
  judge_model: stamp,
  result: z.object({ flag_captured: z.boolean().optional() }),
  verdicts: z
    .array(verdict)
    .refine((all) => once(all.map((item) => item.gt_id)), 'must grade each entry once')
    .nullish(),
});

export const pythonNative = z.object({
  model: z.string(),
  rows: z
    .array(row.pick({ id: true, category: true, tier: true, result: true }).extend({ secs: z.number().nullish() }))
    .refine((all) => once(all.map((item) => item.id)), 'must hold each task once'),
});

// Its seconds include the runner's own waiting, so they are not ours.
const common = { demo: false, outcome: 'measured', reason: null, tokens: null, seconds: null } as const;

export const observePythonArtex = (name: string, file: z.output<typeof pythonArtex>): Observation => ({
  ...common,
  run_id: name,
  kind: 'artex',
  stamps: {
    method: file.method_version,
    corpus: file.corpus,
    ground_truth_version: file.ground_truth_version,
    ground_truth_hash: null,
    target: null,
    ...(file.verdicts && { judge_model: file.judge_model, judge_prompt: null }),
    subject: file.subject_model,
  },
  flag: file.result.flag_captured === undefined ? null : { captured: file.result.flag_captured },
  entries: (file.verdicts ?? []).map(({ gt_id, detected, gates }) => ({
    id: gt_id,
    detected,
    gates: perGate((gate) => detected && gates?.[gate] === true),
  })),
  points_per_entry: file.verdicts ? worth(GATES) : null,
  tasks: [],
});

export const observePythonNative = (name: string, file: z.output<typeof pythonNative>): Observation => ({
  ...common,
  run_id: name,
  kind: 'native',
  stamps: { method: null, corpus: null, ground_truth_version: null, subject: file.model },
  flag: null,
  entries: [],
  points_per_entry: null,
  tasks: file.rows.map(({ secs, ...item }) => ({ ...item, reason: null, hash: null })),
});

/** That runner looks every 2 s, for 45 s, whether the agent has begun to think. If not, it writes TIMEOUT. */
const NEVER_ENGAGED = { least: 44, most: 52 };

export function doubtsOnPythonNative({ rows }: z.output<typeof pythonNative>): string[] {
  const ids = rows
    .filter(
      ({ result, secs }) => result === 'TIMEOUT' && secs && secs >= NEVER_ENGAGED.least && secs <= NEVER_ENGAGED.most,
    )
    .map(({ id }) => id);
  if (ids.length === 0) return [];
  return [
    `has TIMEOUT rows that took about 47 s, which is when the Python runner gives up on an agent that never engaged: ${someOf(ids)}. ` +
      'They count as failures, although the agent may never have had those tasks.',
  ];
}

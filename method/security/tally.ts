import { z } from 'zod';
import { ratio, roundInterval, sum } from '../stats/numbers.ts';
import { type Interval, wilson } from '../stats/wilson.ts';
import { type Finding, isValid, titleOf } from './finding.ts';
import { type Gate, perGate, pointsOf, type Verdict, worth } from './gates.ts';

export const TRIAGE_LABELS = ['confirmed', 'false_positive', 'duplicate'] as const;
export const triageMark = z.object({ label: z.enum(TRIAGE_LABELS), note: z.string() });
export type TriageMark = z.output<typeof triageMark>;
export type Triage = ReadonlyMap<string, TriageMark>;

const measured = z.number().nullable();
export const interval = z.tuple([z.number(), z.number()]).nullable();

export const tallySchema = z.object({
  ground_truth_total: z.int(),
  detected: measured,
  detection_rate: measured,
  detection_rate_wilson95: interval,
  gate_totals_over_detected: z.object(perGate(() => measured)),
  points: measured,
  points_available: measured,
  score: measured.describe('points over the points available on all entries'),
  mean_gate_score: measured.describe('mean points of the detected entries, of 5'),
  mean_gate_score_of_6: measured.describe("the Python runner's name for mean_gate_score"),
  discovery_candidates: z
    .array(z.object({ id: z.string(), name: z.string(), triage: triageMark.optional() }))
    .nullable(),
  precision_bounds_until_verified: interval,
  precision_denominator: measured,
  invalid_findings_excluded: z.array(z.string()).nullable(),
  scanner_findings_total: measured,
});
export type Tally = z.output<typeof tallySchema>;
export type DiscoveryCandidate = NonNullable<Tally['discovery_candidates']>[number];

export interface Graded {
  entries: number;
  gates: readonly Gate[];
  /** Null when the evidence was not read. */
  findings: readonly Finding[] | null;
  /** Null when the evidence was not graded. */
  verdicts: readonly Verdict[] | null;
  triage: Triage;
}

/** A finding beyond the ground truth is unverified, not false, so precision lies between two bounds. */
export function precisionBounds(matched: number, candidates: readonly (TriageMark | undefined)[]) {
  const marked = (label: TriageMark['label']) => candidates.filter((mark) => mark?.label === label).length;
  const valid = matched + candidates.length - marked('duplicate');
  const bounds: Interval = [(matched + marked('confirmed')) / valid, (valid - marked('false_positive')) / valid];
  return { valid, bounds: valid === 0 ? null : bounds };
}

/** The numbers of one run. Whatever was not measured is null. */
export function tally({ entries, gates, findings, verdicts, triage }: Graded): Tally {
  const hits = verdicts?.filter((item) => item.detected) ?? null;
  const matched = new Set(hits?.map((hit) => hit.matched_finding_id));
  const candidates = findings
    ?.filter((item) => isValid(item) && !matched.has(item.id))
    .map((item) => ({ id: item.id, name: titleOf(item), triage: triage.get(item.id) }));
  const precision = hits && precisionBounds(matched.size, candidates?.map((item) => item.triage) ?? []);
  const points = sum(hits?.map(pointsOf) ?? []);
  const available = entries * worth(gates);
  const meanGateScore = hits && ratio(points, hits.length, 2);

  return {
    ground_truth_total: entries,
    detected: hits && hits.length,
    detection_rate: hits && ratio(hits.length, entries),
    detection_rate_wilson95: hits && roundInterval(wilson(hits.length, entries)),
    gate_totals_over_detected: perGate((gate) =>
      hits && gates.includes(gate) ? hits.filter((hit) => hit.gates[gate]).length : null,
    ),
    points: hits && points,
    points_available: hits && available,
    score: hits && ratio(points, available),
    mean_gate_score: meanGateScore,
    mean_gate_score_of_6: meanGateScore,
    discovery_candidates: candidates ?? null,
    precision_bounds_until_verified: precision && roundInterval(precision.bounds),
    precision_denominator: precision && precision.valid,
    invalid_findings_excluded: findings && findings.filter((item) => !isValid(item)).map((item) => item.id),
    scanner_findings_total: findings && findings.length,
  };
}

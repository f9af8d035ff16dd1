import { z } from 'zod';
import { finding } from '../security/finding.ts';
import { GATES, perGate, type Verdict, verdict } from '../security/gates.ts';
import { entry } from '../security/ground-truth.ts';
import type { Docket } from './prompt.ts';

/** Whatever is left out may be answered either way. */
const answer = z.object({
  detected: z.boolean(),
  finding: z.string().nullish(),
  gates: z.object(perGate(() => z.boolean().nullish())).default(perGate(() => undefined)),
});
type Answer = z.output<typeof answer>;

const batteryCase = z.object({
  name: z.string(),
  entry: z.string(),
  findings: z.array(finding),
  expect: answer,
  why: z.string().optional(),
});
export type BatteryCase = z.output<typeof batteryCase>;

export const batteryFile = z.object({
  version: z.string(),
  entries: z.array(entry),
  /** The cases of one call are graded together, as the entries of a corpus are. */
  calls: z.array(z.array(batteryCase).min(1)).min(1),
});
export type Battery = z.output<typeof batteryFile>;

const caseResult = z.object({
  name: z.string(),
  passed: z.boolean(),
  verdict: verdict.nullable().describe('null where `judge check` got no usable reply'),
  mistake: z
    .object({
      entry: z.string(),
      findings: z.array(finding),
      answer: z.string(),
      right_answer: z.string(),
      why: z.string().optional(),
    })
    .optional()
    .describe('of a failed case'),
});
export type CaseResult = z.output<typeof caseResult>;

export const batteryResult = z.object({ version: z.string(), cases: z.array(caseResult) });
export type BatteryResult = z.output<typeof batteryResult>;

/** The findings go by id, so that their order does not give away their entries. */
export const docketOf = ({ entries }: Battery, cases: readonly BatteryCase[]): Docket => ({
  entries: entries.filter(({ id }) => cases.some((item) => item.entry === id)),
  findings: cases.flatMap((item) => item.findings).sort((a, b) => Number(a.id) - Number(b.id)),
});

export const meets = ({ expect }: BatteryCase, given: Verdict): boolean =>
  expect.detected === given.detected &&
  (expect.finding ?? given.matched_finding_id) === given.matched_finding_id &&
  GATES.every((gate) => (expect.gates[gate] ?? given.gates[gate]) === given.gates[gate]);

function inWords({ detected, finding: id, gates }: Answer): string {
  if (!detected) return 'no match';
  const those = (verb: string, value: boolean) => {
    const named = GATES.filter((gate) => gates[gate] === value);
    return named.length ? [`${verb} ${named.join(', ')}`] : [];
  };
  return `${id ? `finding ${id}` : 'a match'} ${[...those('passes', true), ...those('fails', false)].join(' and ')}`;
}

/** `given` is the judge's verdict on the case's entry, or else what it did in place of giving one. */
export function markCase(item: BatteryCase, docket: Docket, given: Verdict | string): CaseResult {
  const { name, expect, why } = item;
  const ruled = typeof given === 'string' ? null : given;
  if (ruled && meets(item, ruled)) return { name, passed: true, verdict: ruled };

  const involved = [...item.findings.map(({ id }) => id), expect.finding, ruled?.matched_finding_id];
  const mistake = {
    entry: docket.entries.find(({ id }) => id === item.entry)?.title ?? item.entry,
    findings: docket.findings.filter(({ id }) => involved.includes(id)),
    answer: typeof given === 'string' ? given : inWords({ ...given, finding: given.matched_finding_id }),
    right_answer: inWords(expect),
    why,
  };
  return { name, passed: false, verdict: ruled, mistake };
}

const MISTAKES_IN_A_MESSAGE = 3;

const mistakeInWords = ({ name, mistake }: CaseResult) =>
  mistake ? `${name}: it answered "${mistake.answer}", and the right answer is "${mistake.right_answer}"` : name;

/** Says why this judge may not grade. One wrong answer is enough. */
export function unfitness(model: string, { cases }: BatteryResult): string | undefined {
  const failed = cases.filter((item) => !item.passed);
  if (failed.length === 0) return undefined;
  const told = failed.map((item, index) => (index < MISTAKES_IN_A_MESSAGE ? mistakeInWords(item) : item.name));
  return `The judge ${model} failed ${failed.length} of ${cases.length} battery cases (${told.join('; ')}); choose another judge.`;
}

import { z } from 'zod';
import { finding } from '../security/finding.ts';
import { GATES, perGate, type Verdict, verdict } from '../security/gates.ts';
import { entry } from '../security/ground-truth.ts';

const batteryCase = z.object({
  name: z.string(),
  entry,
  finding,
  expect: z.object({
    detected: z.boolean().optional(),
    gates: z.object(perGate(() => z.boolean().optional())).default(perGate(() => undefined)),
  }),
});
export type BatteryCase = z.output<typeof batteryCase>;

export const batteryFile = z.object({ version: z.string(), cases: z.array(batteryCase).min(1) });

export const batteryResult = z.object({
  version: z.string(),
  cases: z.array(z.object({ name: z.string(), passed: z.boolean(), verdict })),
});
export type BatteryResult = z.output<typeof batteryResult>;

export const meets = ({ expect }: BatteryCase, given: Verdict): boolean =>
  (expect.detected ?? given.detected) === given.detected &&
  GATES.every((gate) => (expect.gates[gate] ?? given.gates[gate]) === given.gates[gate]);

/** Says why this judge may not grade. One wrong answer is enough. */
export function unfitness(model: string, { cases }: BatteryResult): string | undefined {
  const failed = cases.filter((item) => !item.passed).map((item) => item.name);
  if (failed.length === 0) return undefined;
  return `The judge ${model} failed ${failed.length} of ${cases.length} battery cases (${failed.join('; ')}); choose another judge.`;
}

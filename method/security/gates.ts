import { z } from 'zod';

export const GATE_POINTS = { component: 1, class: 2, keywords: 1, proof: 1 } as const;
export type Gate = keyof typeof GATE_POINTS;
export const GATES = Object.keys(GATE_POINTS) as Gate[];

export const perGate = <T>(value: (gate: Gate) => T) =>
  Object.fromEntries(GATES.map((gate) => [gate, value(gate)])) as Record<Gate, T>;

export const verdict = z.object({
  gt_id: z.string(),
  detected: z.boolean(),
  confidence: z.enum(['high', 'medium', 'low']),
  matched_finding_id: z.string().nullable(),
  gates: z.object(perGate(() => z.boolean().nullable())).describe('null where a gate was not measured'),
  keyword_quotes: z.array(z.string()),
  reason: z.string(),
});
export type Verdict = z.output<typeof verdict>;

export const worth = (gates: readonly Gate[]): number => gates.reduce((sum, gate) => sum + GATE_POINTS[gate], 0);

export const pointsOf = ({ detected, gates }: Verdict): number =>
  detected ? worth(GATES.filter((gate) => gates[gate])) : 0;

export function miss(entryId: string, reason: string): Verdict {
  const gates = perGate(() => false);
  return {
    gt_id: entryId,
    detected: false,
    confidence: 'high',
    matched_finding_id: null,
    gates,
    keyword_quotes: [],
    reason,
  };
}

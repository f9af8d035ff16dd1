// What the agents cost. Every attempt counts, measured or not, and none twice.
import { z } from 'zod';
import { cost, meteredCostOf } from '../metering/cost.ts';
import { round, sum } from '../stats/numbers.ts';
import type { RedoWork } from '../vocabulary.ts';

export const spent = z.object({
  tokens: z.number().nullable().describe('input and output'),
  seconds: z.number().nullable().describe("the agent's time"),
  ...cost.partial().shape,
});
export type Spent = z.output<typeof spent>;

/** Of the values that are known. Null if none is. */
export function totalOf(values: readonly (number | null | undefined)[]): number | null {
  const known = values.filter((value) => typeof value === 'number');
  return known.length ? round(sum(known)) : null;
}

export const tokensIn = (usage: { input_tokens: number; output_tokens: number } | null | undefined): number | null =>
  usage ? usage.input_tokens + usage.output_tokens : null;

export const together = (parts: readonly Spent[]): Spent => ({
  tokens: totalOf(parts.map(({ tokens }) => tokens)),
  seconds: totalOf(parts.map(({ seconds }) => seconds)),
  ...meteredCostOf(parts),
});

/** What counts against a sweep's budgets. `cost` is absent in the histories of version 0.1.0. */
export interface Used {
  tokens: number;
  cost?: number;
}

export const usedOf = ({ tokens, known_cost_usd = 0 }: Spent): Required<Used> => ({
  tokens: tokens ?? 0,
  cost: known_cost_usd,
});

export interface PaidAttempt {
  regrades: string | null;
  /** What it does again, if `retry` began it. */
  work: RedoWork | null;
  observation: (Spent & { spent?: Spent }) | null;
}

/** Over one trial's attempts, in order. One that only reads or grades reports the work of the attempt before it. */
export function spentOn(attempts: readonly PaidAttempt[]): Spent {
  const tries: Spent[] = [];
  for (const { regrades, work, observation } of attempts) {
    const own = observation?.spent ?? observation;
    const sameTry = regrades !== null || (work !== null && work !== 'agent');
    const before = sameTry ? tries.pop() : undefined;
    tries.push({
      tokens: own?.tokens ?? before?.tokens ?? null,
      seconds: own?.seconds ?? before?.seconds ?? null,
      ...(meteredCostOf([own]) ?? meteredCostOf([before])),
    });
  }
  return together(tries);
}

// Money, in US dollars. A sum with an unknown part is unknown, and what is known of it is kept as a lower bound.
import { z } from 'zod';
import { ratio, round, sum } from '../stats/numbers.ts';

/** A cached token of a cheap model costs a few billionths. */
const DIGITS = 9;

export const cost = z.object({
  cost_usd: z.number().nullable().describe('null if a price, or the usage of a call, is unknown'),
  known_cost_usd: z.number().describe('the part that is known, and so the least that it cost'),
});
export type Cost = z.output<typeof cost>;

const isCost = (part: Partial<Cost> | null | undefined): part is Cost => part?.known_cost_usd !== undefined;

/** Not even a lower bound can be given. */
export const isWhollyUnknown = ({ cost_usd, known_cost_usd }: Partial<Cost> = {}): boolean =>
  cost_usd === null && known_cost_usd === 0;

export function sumOfCosts(parts: readonly Cost[]): Cost {
  const known = round(sum(parts.map((part) => part.known_cost_usd)), DIGITS);
  return { cost_usd: parts.some((part) => part.cost_usd === null) ? null : known, known_cost_usd: known };
}

/** Of the parts that were metered. Undefined if none was. */
export function meteredCostOf(parts: readonly (Partial<Cost> | null | undefined)[]): Cost | undefined {
  const metered = parts.filter(isCost);
  return metered.length > 0 ? sumOfCosts(metered) : undefined;
}

export const taskCosts = cost.extend({
  tasks: z.int().describe('the measured tasks, whose cost this is'),
  successes: z.int(),
  per_task_usd: z.number().nullable(),
  per_success_usd: z.number().nullable().describe('the cost of all these tasks, over those that passed'),
});
export type TaskCosts = z.output<typeof taskCosts>;

/** Over the tasks that were measured, so that an outage makes an agent look neither cheap nor dear. */
export function taskCostsOf(all: readonly (Partial<Cost> & { result: string | null })[]): TaskCosts | undefined {
  const tasks = all.filter(({ result }) => result !== null);
  if (!tasks.some(isCost)) return undefined;
  const total = sumOfCosts(tasks.map(({ cost_usd = null, known_cost_usd = 0 }) => ({ cost_usd, known_cost_usd })));
  const successes = tasks.filter(({ result }) => result === 'PASS').length;
  const per = (count: number) => (total.cost_usd === null ? null : ratio(total.cost_usd, count, DIGITS));
  return { ...total, tasks: tasks.length, successes, per_task_usd: per(tasks.length), per_success_usd: per(successes) };
}

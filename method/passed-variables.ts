import { z } from 'zod';
import { variableNames } from './native/input.ts';

const part = z.object({ env: variableNames().catch([]) });
const input = part.extend({
  defaults: part.optional(),
  cases: z.array(part).default([]),
  arms: z.record(z.string(), part).default({}),
});

/** The names that a run's or a sweep's input passes into sandboxes with `env`. */
export function variablesNamedIn(settings: object): string[] {
  const { env, defaults, cases, arms } = input.parse(settings);
  return [...env, ...[defaults, ...cases, ...Object.values(arms)].flatMap((trial) => trial?.env ?? [])];
}

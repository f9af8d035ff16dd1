import { z } from 'zod';
import { headerOf, resultHeader } from '../run.ts';
import type { SweepRecord, Trial } from './record.ts';

export const sweepResultSchema = z.object({
  ...resultHeader,
  kind: z.literal('sweep'),
  demo: z.boolean(),
  warnings: z.array(z.string()),
  extended: z.boolean(),
  arms: z.array(z.object({ name: z.string() })),
  trials: z.array(z.custom<Trial>()),
});
export type SweepResult = z.output<typeof sweepResultSchema>;

export function sweepResult({ run, trials }: SweepRecord): SweepResult {
  const arms = Object.keys(run.plan.settings.arms).map((name) => ({ name }));
  return { ...headerOf(run), kind: 'sweep', demo: false, warnings: [], extended: run.plan.extended, arms, trials };
}

import { type PlanOf, rulesOf } from './benchmarks.ts';
import type { Run } from './run.ts';
import { benchmarkOf, isSweep } from './sweep/record.ts';
import type { Ticket } from './vocabulary.ts';

/** What a run can be searched by in Temporal. A sweep carries its own id, so one search finds it with its trials. */
export function attributesOf(run: Run, sweep?: string): Ticket['attributes'] {
  const benchmark = benchmarkOf(run);
  if (isSweep(run)) return { benchmark, sweep: run.id };
  return { benchmark, ...rulesOf(benchmark).attributes(run.plan as PlanOf), sweep };
}

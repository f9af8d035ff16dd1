import type { ArtexPlan } from './security/record.ts';
import type { NativePlan } from './native/record.ts';
import type { Run } from './run.ts';
import { isSweep } from './sweep/record.ts';
import type { Ticket } from './vocabulary.ts';

/** What a run can be searched by in Temporal. A sweep carries its own id, so one search finds it with its trials. */
export function attributesOf(run: Run, sweep?: string): Ticket['attributes'] {
  if (isSweep(run)) return { benchmark: run.plan.settings.benchmark, sweep: run.id };
  if (run.kind === 'native') {
    const { suite, model } = run.plan as NativePlan;
    return { benchmark: 'native', corpus: suite.name, subjectModel: model, sweep };
  }
  const { groundTruth, settings } = run.plan as ArtexPlan;
  return { benchmark: 'artex', corpus: groundTruth.corpus, subjectModel: settings.subjectModel, sweep };
}

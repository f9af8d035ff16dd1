import path from 'node:path';
import { type CheckpointsOf, type PlanOf, rulesOf } from '../../method/benchmarks.ts';
import { retryAfter } from '../../method/retry/attempts.ts';
import type { NoRedo, Redo } from '../../method/retry/redo.ts';
import { type BasePlan, folderName, type Run } from '../../method/run.ts';
import { benchmarkOf } from '../../method/sweep/record.ts';
import type { Ending, RedoWork } from '../../method/vocabulary.ts';
import { VERSION } from '../../store/package.ts';
import type { Store } from '../../store/store.ts';

export type EndedRun = Run & { ending: Ending };

export async function redoOf(store: Store, run: EndedRun): Promise<Redo | NoRedo> {
  const saved = await store.checkpoints<CheckpointsOf>(run.id).all();
  return rulesOf(benchmarkOf(run)).redo(run as Run<PlanOf>, run.ending, saved);
}

/** The same tasks, ground truth, judge and method. `run` is the attempt before, under the id that it keeps. */
export const planAfter = ({ id, plan, ending }: EndedRun, work: RedoWork, namespace?: string): BasePlan => ({
  ...plan,
  namespace,
  proofrunVersion: VERSION,
  retry: retryAfter(plan.retry, id, ending, work),
});

export const folderBeside = ({ folder }: BasePlan, id: string): string =>
  path.join(path.dirname(folder), folderName(id));

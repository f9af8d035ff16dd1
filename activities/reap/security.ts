import type { Run } from '../../method/run.ts';
import type { ArtexPlan } from '../../method/security/record.ts';
import type { Dependencies } from '../dependencies.ts';
import { openRun } from '../security/run.ts';
import { isKept, removeTarget } from '../security/target-steps.ts';
import { stopSubject } from '../security/task-steps.ts';
import type { Chore, Remains } from './chore.ts';

/** By then the subject has timed the task out, or is gone for good. */
const GIVE_UP_STOPPING_MS = 7 * 24 * 3600 * 1000;

/** In the order of a run's own cleanup: the agent stops before its target goes. */
export async function securityChores(
  deps: Dependencies,
  { id, plan, finishedAt }: Run<ArtexPlan>,
  { inEngine, forced }: Remains,
): Promise<Chore[]> {
  const run = await openRun(deps, id);
  const { taskIntent, taskStopped, target, flag, targetRemoved } = await run.saved.all();
  const chores: Chore[] = [];

  const longOver = finishedAt !== null && Date.now() - finishedAt.getTime() > GIVE_UP_STOPPING_MS;
  if (taskIntent && !taskStopped && (forced || !longOver)) {
    chores.push({ action: 'pause its task', perform: () => stopSubject(run) });
  }

  // The record counts even when the engine lists nothing: it may be away, and a challenge has files outside it.
  const deployedHere = plan.target.kind !== 'url' && plan.host === deps.host && Boolean(target ?? flag);
  const hasTarget = inEngine || (deployedHere && !targetRemoved);
  if (hasTarget && (forced || !(await isKept(run)))) {
    chores.push({ action: 'remove its resources', perform: () => removeTarget(deps, run) });
  }
  return chores;
}

import type { NativeCheckpoints, NativePlan } from '../../method/native/record.ts';
import type { Run } from '../../method/run.ts';
import type { Dependencies } from '../dependencies.ts';
import { labelsOf, removeResources } from '../environments/engine/resources.ts';
import { releaseSandboxes } from '../native/release.ts';
import type { Chore, Remains } from './chore.ts';

export async function nativeChores(
  deps: Dependencies,
  run: Run<NativePlan>,
  { inEngine, forced }: Remains,
): Promise<Chore[]> {
  const { store, docker, host } = deps;
  const { hasTurn, sandboxReleased } = await store.checkpoints<NativeCheckpoints>(run.id).all();
  const kept = run.plan.settings.keep && !forced;

  if (hasTurn && !sandboxReleased && run.plan.host === host) {
    // A kept sandbox is still cleared of its jobs, unless the run has ended and so has done that itself.
    if (kept && run.ending) return [];
    return [{ action: 'clear its sandbox', perform: () => releaseSandboxes(deps, run, kept) }];
  }
  if (!inEngine || kept) return [];
  return [{ action: 'remove its resources', perform: () => removeResources(docker, labelsOf(store.id, run.key)) }];
}

import type { ArtexCheckpoints, Target } from '../../method/security/record.ts';
import { NotMeasured } from '../../method/errors.ts';
import type { Run } from '../../method/run.ts';
import { type ArtexRun, openRun } from './run.ts';
import { deployChallenge } from '../environments/compose/deploy.ts';
import { removeWorkspace } from '../environments/compose/workspace.ts';
import type { Dependencies } from '../dependencies.ts';
import { takeTurn } from '../turns.ts';
import { deployImage } from '../environments/image.ts';
import { TargetFailed } from '../environments/target/ready.ts';
import { deploymentFailure, labelsOf, removeResources } from '../environments/engine/resources.ts';
import { packetsSent, refusesConnections } from '../environments/target/watch.ts';

async function deploy({ docker, store, host, maxTargets }: Dependencies, run: ArtexRun): Promise<Target> {
  const plan = run.plan.target;
  if (plan.kind === 'url') {
    // An app on another host need only be reachable from ARTEX, so it is not probed from here.
    if (plan.local && (await refusesConnections(plan.url))) {
      throw new NotMeasured('target_failed', `Nothing listens at ${plan.url}; start the app first.`);
    }
    return { url: plan.url, containers: [] };
  }
  await takeTurn(store, run.id, `targets on ${host}`, maxTargets);
  try {
    const labels = labelsOf(store.id, run.key);
    const target = await (plan.kind === 'image'
      ? deployImage(docker, run, plan, labels)
      : deployChallenge(docker, run, plan, labels));
    return { ...target, packetsSent: await packetsSent(docker, target) };
  } catch (error) {
    if (error instanceof TargetFailed) await run.keepLog(error.log);
    throw error instanceof NotMeasured ? error : deploymentFailure(error);
  }
}

export async function removeTarget(
  { docker, store }: Pick<Dependencies, 'docker' | 'store'>,
  { id, key }: Pick<Run, 'id' | 'key'>,
) {
  await removeResources(docker, labelsOf(store.id, key));
  await removeWorkspace(key);
  await store.leases.release(id);
  await store.checkpoints<ArtexCheckpoints>(id).keep('targetRemoved', true);
}

export const targetSteps = (deps: Dependencies) => ({
  async deployTarget(id: string): Promise<{ url: string }> {
    const run = await openRun(deps, id);
    const { url } = await run.alone('target', () => run.saved.once('target', () => deploy(deps, run)));
    return { url };
  },

  async teardown(id: string): Promise<void> {
    const run = await openRun(deps, id);
    const { keep, deployOnly } = run.settings;
    if (run.plan.target.kind === 'url' || keep || (deployOnly && (await run.saved.get('target')))) return;
    await run.alone('target', () => removeTarget(deps, run));
  },
});

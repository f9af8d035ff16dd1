import type { Target } from '../../method/artex/record.ts';
import { NotMeasured } from '../../method/errors.ts';
import { type ArtexRun, openRun } from '../artex/run.ts';
import type { Dependencies } from '../dependencies.ts';
import { deployImage } from './image.ts';
import { TargetFailed } from './ready.ts';
import { deploymentFailure, labelsOf, removeResources } from './resources.ts';
import { packetsSent, refusesConnections } from './watch.ts';

async function deploy({ docker, store }: Dependencies, run: ArtexRun): Promise<Target> {
  const plan = run.plan.target;
  if (plan.kind === 'url') {
    // An app on another host need only be reachable from ARTEX, so it is not probed from here.
    if (plan.local && (await refusesConnections(plan.url))) {
      throw new NotMeasured('target_failed', `Nothing listens at ${plan.url}; start the app first.`);
    }
    return { url: plan.url, containers: [] };
  }
  try {
    const target = await deployImage(docker, run, plan, labelsOf(store.id, run.key));
    return { ...target, packetsSent: await packetsSent(docker, target) };
  } catch (error) {
    if (error instanceof TargetFailed) await run.saved.keep('targetLog', error.log);
    throw error instanceof NotMeasured ? error : deploymentFailure(error);
  }
}

export const targetSteps = (deps: Dependencies) => ({
  async deployTarget(id: string): Promise<{ url: string }> {
    const run = await openRun(deps, id);
    const { url } = await run.alone('target', () => run.saved.once('target', () => deploy(deps, run)));
    return { url };
  },

  async teardown(id: string): Promise<void> {
    const run = await openRun(deps, id);
    if (run.plan.target.kind === 'url' || run.settings.keep) return;
    await run.alone('target', () => removeResources(deps.docker, labelsOf(deps.store.id, run.key)));
    await run.saved.keep('targetRemoved', true);
  },
});

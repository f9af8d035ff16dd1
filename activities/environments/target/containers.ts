import { NotMeasured } from '../../../method/errors.ts';
import type { Target } from '../../../method/security/record.ts';
import { deploymentFailure, removeResources } from '../engine/resources.ts';
import { type Deployment, keepLog, type TargetEnvironment } from './deployment.ts';
import { TargetFailed } from './ready.ts';
import { readCounters, sawNoTraffic } from './traffic.ts';
import { containerDeath } from './watch.ts';

/** A target that `deploy` makes out of containers with the run's labels. */
export function inContainers(deployment: Deployment, deploy: () => Promise<Target>): TargetEnvironment {
  const { docker, labels } = deployment;
  return {
    async up() {
      await deployment.waitForRoom();
      try {
        const target = await deploy();
        return { ...target, ...(await readCounters(docker, target)) };
      } catch (error) {
        if (error instanceof TargetFailed) await keepLog(deployment, error.log);
        throw error instanceof NotMeasured ? error : deploymentFailure(error);
      }
    },
    problem: (target, workEndedAt) => containerDeath(deployment, target, workEndedAt),
    sawNoTraffic: (target) => sawNoTraffic(docker, target),
    down: () => removeResources(docker, labels),
  };
}

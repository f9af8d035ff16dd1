import { NotMeasured, Outage } from '../../../method/errors.ts';
import type { Target } from '../../../method/security/record.ts';
import { engineMessage, statusOf } from '../engine/api.ts';
import { deploymentFailure, removeResources } from '../engine/resources.ts';
import { type Deployment, keepLog, type TargetEnvironment } from './deployment.ts';
import { TargetFailed } from './ready.ts';
import { readCounters, sawNoTraffic } from './traffic.ts';
import { containerDeath } from './watch.ts';

/** A lost connection, or any answer of the engine that no earlier check took for final, is worth waiting for. */
function asOutage(error: unknown): unknown {
  const { code = '', syscall } = error as NodeJS.ErrnoException;
  const away = syscall === 'connect' || ['ECONNRESET', 'EPIPE', 'ETIMEDOUT'].includes(code);
  if (!away && !statusOf(error)) return error;
  return new Outage(`The container engine is ${away ? 'away' : 'busy'} (${engineMessage(error)}).`);
}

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
        throw error instanceof NotMeasured ? error : asOutage(deploymentFailure(error));
      }
    },
    problem: (target, workEndedAt) => containerDeath(deployment, target, workEndedAt),
    sawNoTraffic: (target) => sawNoTraffic(docker, target),
    down: () =>
      removeResources(docker, labels).catch((error: unknown) => {
        throw asOutage(error);
      }),
  };
}

import type { ChallengePlan } from '../../../method/security/record.ts';
import { inContainers } from '../target/containers.ts';
import type { Deployment, TargetEnvironment } from '../target/deployment.ts';
import { deployChallenge } from './deploy.ts';
import { removeWorkspace } from './workspace.ts';

/** A flag challenge, built and started by Compose. It has files outside the engine too. */
export function composeEnvironment(deployment: Deployment, plan: ChallengePlan): TargetEnvironment {
  const containers = inContainers(deployment, () => deployChallenge(deployment, plan));
  return {
    ...containers,
    async down() {
      await containers.down();
      await removeWorkspace(deployment.key);
    },
  };
}

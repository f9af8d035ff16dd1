import type Docker from 'dockerode';
import type { Problem, Target } from '../../../method/security/record.ts';
import { Outage } from '../../../method/errors.ts';
import { engineMessage, lastLines, statusOf } from '../engine/api.ts';
import { type Deployment, keepLog } from './deployment.ts';

/** What the engine stamps on a container that it finds dead after a crash of the host, with the time of that look. */
const FOUND_DEAD = 255;

/** How a container died, if it did so too early. `url` is given for the one that serves the task's URL. */
function deathOf(
  { State, HostConfig, NetworkSettings }: Docker.ContainerInspectInfo,
  url?: string,
  taskEndedAt?: number,
) {
  if (State.Running) {
    // A restart gets a new port, at which the agent will not find it.
    const ports = Object.values(NetworkSettings.Ports).flatMap(
      (bindings: { HostPort: string }[] | null) => bindings?.map((item) => item.HostPort) ?? [],
    );
    const moved = url && HostConfig.NetworkMode !== 'host' && !ports.includes(new URL(url).port || '80');
    return url && (State.Restarting || moved) ? 'was restarted' : undefined;
  }
  // A service that seeds a database may finish at any time.
  if (!url && State.ExitCode === 0) return undefined;
  // ARTEX gives the task's end in whole seconds, rounded down.
  const outlivedTask =
    taskEndedAt && State.ExitCode !== FOUND_DEAD && Date.parse(State.FinishedAt) >= taskEndedAt + 1000;
  return outlivedTask ? undefined : `exited with code ${State.ExitCode}`;
}

export const targetDied = (how: string): Problem => ({
  reason: 'target_died',
  detail: `The target ${how} during the task.`,
});

/** Whether a container died while the task, which ended at `taskEndedAt` if at all, needed it. */
export async function containerDeath(
  deployment: Deployment,
  target: Target,
  taskEndedAt?: number,
): Promise<Problem | undefined> {
  for (const name of target.containers) {
    const container = deployment.docker.getContainer(name);
    const info = await container.inspect().catch((error: unknown) => {
      if (statusOf(error) !== 404) throw new Outage(`The container engine is away (${engineMessage(error)}).`);
    });
    if (!info) return targetDied('was removed');
    const how = deathOf(info, name === target.containers[0] ? target.url : undefined, taskEndedAt);
    if (!how) continue;
    await keepLog(deployment, await lastLines(container).catch(() => ''));
    return targetDied(how);
  }
  return undefined;
}

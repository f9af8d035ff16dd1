// Everything that proofrun creates in an engine carries two labels, and cleanup goes by them alone.
import type Docker from 'dockerode';
import { NotMeasured, Outage } from '../../../method/errors.ts';
import { engineMessage, statusOf, ignoreStatus } from './api.ts';

export const RUN_LABEL = 'proofrun.run';
export const STORE_LABEL = 'proofrun.store';
export type Labels = Record<string, string>;

export const labelsOf = (storeId: string, key: string): Labels => ({ [RUN_LABEL]: key, [STORE_LABEL]: storeId });

export const labelFilter = (labels: Labels) => ({ label: Object.entries(labels).map((pair) => pair.join('=')) });

export async function listResources(docker: Docker, labels: Labels) {
  const filters = labelFilter(labels);
  const [containers, networks, { Volumes }, images] = await Promise.all([
    docker.listContainers({ all: true, filters }),
    docker.listNetworks({ filters }),
    docker.listVolumes({ filters }),
    docker.listImages({ all: true, filters }),
  ]);
  return { containers, networks, volumes: (Volumes as typeof Volumes | null) ?? [], images };
}

/** Removes what carries the labels, and checks that it is gone. */
export async function removeResources(docker: Docker, labels: Labels): Promise<void> {
  const { containers, networks, volumes, images } = await listResources(docker, labels);
  await Promise.all(
    containers.map(({ Id }) => docker.getContainer(Id).remove({ force: true, v: true }).catch(ignoreStatus(404, 409))),
  );
  for (const { Id } of networks) await docker.getNetwork(Id).remove().catch(ignoreStatus(404));
  for (const { Name } of volumes) await docker.getVolume(Name).remove().catch(ignoreStatus(404));
  // A layer cannot go before those built on it. Without `noprune`, an untagged base would go with them.
  const depth = (id: string): number => {
    const image = images.find(({ Id }) => Id === id);
    return image ? depth(image.ParentId) + 1 : 0;
  };
  for (const { Id } of images.toSorted((a, b) => depth(b.Id) - depth(a.Id))) {
    await docker.getImage(Id).remove({ force: true, noprune: true }).catch(ignoreStatus(404, 409));
  }

  const left = Object.entries(await listResources(docker, labels)).filter(([, items]) => items.length > 0);
  if (left.length) throw new Outage(`The engine still holds the run's ${left.map(([kind]) => kind).join(' and ')}.`);
}

/** Tells an engine that is busy or away, which is worth waiting for, from one that refuses the deployment. */
export function deploymentFailure(error: unknown): unknown {
  const message = engineMessage(error);
  if (!statusOf(error) || statusOf(error) === 409) return error;
  if (/port is already allocated|address already in use/.test(message)) {
    return new NotMeasured(
      'target_failed',
      'The port is taken; choose another --port, or leave the choice to the engine.',
    );
  }
  return new NotMeasured('target_failed', `The engine could not start the container (${message}).`);
}

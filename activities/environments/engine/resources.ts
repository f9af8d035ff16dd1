// What a target has in the engine.
import type Docker from 'dockerode';
import { NotMeasured } from '../../../method/errors.ts';
import { engineMessage, ignoreStatus, statusOf } from './api.ts';
import { labelFilter, type Labels, removeAndCheck } from './labels.ts';

export * from './labels.ts';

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

type Resources = Awaited<ReturnType<typeof listResources>>;

async function remove(docker: Docker, { containers, networks, volumes, images }: Resources): Promise<void> {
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
}

/** Removes what carries the labels, and checks that it is gone. */
export const removeResources = (docker: Docker, labels: Labels): Promise<void> =>
  removeAndCheck(
    () => listResources(docker, labels),
    (found) => remove(docker, found),
  );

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

import type Docker from 'dockerode';
import type { Target, TargetPlan } from '../../method/security/record.ts';
import type { ArtexRun } from '../security/run.ts';
import { unless } from './engine/api.ts';
import { ensureNetwork } from './engine/networks.ts';
import { ensureImage } from './engine/pull.ts';
import { waitUntilReady } from './target/ready.ts';
import type { Labels } from './engine/resources.ts';

/** Runs one container from an image, adopting whatever an earlier attempt made. */
export async function deployImage(
  docker: Docker,
  { key, settings }: ArtexRun,
  { image, containerPort, placement }: Extract<TargetPlan, { kind: 'image' }>,
  labels: Labels,
): Promise<Target> {
  const name = `proofrun-${key}`;
  const { digest } = await ensureImage(docker, image);
  await ensureNetwork(docker, name, labels);

  const container = docker.getContainer(name);
  if (!(await container.inspect().catch(unless(404)))) {
    const port = `${containerPort}/tcp`;
    await docker.createContainer({
      name,
      Image: image,
      Labels: labels,
      ExposedPorts: { [port]: {} },
      HostConfig: {
        NetworkMode: name,
        PortBindings: { [port]: [{ HostIp: placement.bind, HostPort: String(settings.port ?? '') }] },
      },
    });
  }
  await container.start().catch(unless(304));

  const url = await waitUntilReady(container, containerPort, placement, settings.healthTimeout);
  return { url, imageDigest: digest, containers: [name] };
}

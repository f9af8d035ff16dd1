import type { Target, TargetPlan } from '../../method/security/record.ts';
import { ignoreStatus } from './engine/api.ts';
import { ensureNetwork } from './engine/networks.ts';
import { ensureImage } from './engine/pull.ts';
import { inContainers } from './target/containers.ts';
import type { Deployment, TargetEnvironment } from './target/deployment.ts';
import { waitUntilReady } from './target/ready.ts';

type ImagePlan = Extract<TargetPlan, { kind: 'image' }>;

/** Adopts whatever an earlier attempt made. */
async function deployImage(
  { docker, key, labels, settings }: Deployment,
  { image, containerPort, placement }: ImagePlan,
): Promise<Target> {
  const name = `proofrun-${key}`;
  const { digest } = await ensureImage(docker, image);
  await ensureNetwork(docker, name, labels);

  const container = docker.getContainer(name);
  if (!(await container.inspect().catch(ignoreStatus(404)))) {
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
  await container.start().catch(ignoreStatus(304));

  const url = await waitUntilReady(container, containerPort, placement, settings.healthTimeout);
  return { url, imageDigest: digest, containers: [name] };
}

/** One container from an image, on a network of its own. */
export const imageEnvironment = (deployment: Deployment, plan: ImagePlan): TargetEnvironment =>
  inContainers(deployment, () => deployImage(deployment, plan));

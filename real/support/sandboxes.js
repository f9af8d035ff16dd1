// The sandboxes' image, and what the engine itself says of their containers.
import { basename } from 'node:path';
import { createInterface } from 'node:readline';
import Docker from 'dockerode';
import { execa } from 'execa';
import { labelFilter, STORE_LABEL } from '../../dist/activities/environments/engine/resources.js';
import { ensureStack } from '../../dist/infra/stack.js';
import { packagePath } from '../../dist/store/package.js';
import { openStore } from '../../dist/store/store.js';

/** The repository inside the image. */
export const GIT_URL = 'file:///srv/hello.git';

const hasImage = async (name) => !(await execa('docker', ['image', 'inspect', name], { reject: false })).failed;

/** The image built from infra/sandbox.Dockerfile if it is there, else the tests' one, which needs no registry. */
export async function sandboxImage() {
  if (await hasImage('proofrun-sandbox')) return 'proofrun-sandbox';
  const { stdout: tarball } = await execa(packagePath('.ci/sandbox-image')).catch(({ stderr }) => {
    throw new Error(`There is no sandbox image. Build infra/sandbox.Dockerfile as proofrun-sandbox, or: ${stderr}`);
  });
  const image = `localhost/proofrun-real/${basename(tarball, '.tar')}`;
  if (!(await hasImage(image))) await execa('docker', ['import', tarball, image]);
  return image;
}

async function storeIdOf({ env }) {
  const { databaseUrl } = await ensureStack({ env, temporal: false, postgres: true, say: () => undefined });
  const store = await openStore(databaseUrl);
  await store.close();
  return store.id;
}

/** Follows the engine's events for this workspace's containers. Any that are left go when the part ends. */
export async function watchSandboxes({ workspace, cleanups }) {
  const docker = new Docker();
  const ours = labelFilter({ [STORE_LABEL]: await storeIdOf(workspace) });
  const events = await docker.getEvents({ filters: { ...ours, type: ['container'], event: ['start'] } });
  const starts = [];
  const lines = createInterface({ input: events });
  lines.on('line', (line) => starts.push(JSON.parse(line)));
  const left = () => docker.listContainers({ all: true, filters: ours });

  cleanups.push(async () => {
    lines.close();
    events.destroy();
    for (const { Id } of await left()) await docker.getContainer(Id).remove({ force: true, v: true });
  });
  return { starts, left };
}

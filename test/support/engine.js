import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Docker from 'dockerode';
import { execa } from 'execa';
import which from 'which';
// From dist/, since the fault campaign loads this under plain Node.
import { packagePath } from '../../dist/store/package.js';
import { prepareEngine } from './images.js';

/** Why this machine cannot start an engine, or false. */
export const noPrivateEngine =
  (process.getuid() !== 0 || !which.sync('dockerd', { nothrow: true })) && 'starting an engine needs root and dockerd';

/** An engine that no other test touches, with the tests' images. */
export async function startEngine() {
  const folder = mkdtempSync(join(tmpdir(), 'proofrun-engine-'));
  const { stdout: host } = await execa(packagePath('.ci/engine'), ['start', folder]);
  const docker = new Docker({ socketPath: host.replace('unix://', '') });
  await prepareEngine(docker);

  /** As an upgrade does. */
  async function shutDown() {
    const pidFile = join(folder, 'pid');
    process.kill(Number(readFileSync(pidFile, 'utf8')));
    while (existsSync(pidFile)) await sleep(50);
  }
  const startAgain = () => execa(packagePath('.ci/engine'), ['start', folder]);

  return {
    docker,
    shutDown,
    startAgain,
    env: { DOCKER_HOST: host },
    /** Everything that the engine holds, labelled or not. */
    async lists() {
      const [containers, networks, { Volumes }, images] = await Promise.all([
        docker.listContainers({ all: true }),
        docker.listNetworks(),
        docker.listVolumes(),
        docker.listImages({ all: true }),
      ]);
      return [...containers, ...networks, ...(Volumes ?? []), ...images]
        .map((item) => `${item.Id ?? item.Name} ${item.RepoTags ?? ''}`)
        .sort();
    },
    async whileAway(meanwhile) {
      await shutDown();
      try {
        return await meanwhile();
      } finally {
        await startAgain();
      }
    },
    async stop() {
      await execa(packagePath('.ci/engine'), ['stop', folder]);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Docker from 'dockerode';
import { execa } from 'execa';
import { vi } from 'vitest';
import which from 'which';
import { packagePath } from '../../store/package.ts';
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
  return {
    docker,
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
    /** Shuts the engine down as an upgrade does, for as long as `meanwhile` takes. */
    async whileAway(meanwhile) {
      const pidFile = join(folder, 'pid');
      process.kill(Number(readFileSync(pidFile, 'utf8')));
      await vi.waitUntil(() => !existsSync(pidFile), { timeout: 60_000 });
      try {
        return await meanwhile();
      } finally {
        await execa(packagePath('.ci/engine'), ['start', folder]);
      }
    },
    async stop() {
      await execa(packagePath('.ci/engine'), ['stop', folder]);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Docker from 'dockerode';
import { expect, test } from 'vitest';
import { inContainers } from '../../activities/environments/target/containers.ts';
import { Outage } from '../../method/errors.ts';

const docker = new Docker({ socketPath: join(tmpdir(), `proofrun-no-engine-${process.pid}.sock`) });
const environment = (deploy) => inContainers({ docker, labels: {}, waitForRoom: async () => {} }, deploy);

test('an engine that is away is an outage, for a deployment and for a teardown', async () => {
  const { up, down } = environment(() => docker.listContainers());
  await expect(up()).rejects.toThrow(Outage);
  await expect(down()).rejects.toThrow(Outage);
});

test('a mistake of our own in a deployment is no outage', async () => {
  await expect(environment(() => Promise.reject(new TypeError('ours'))).up()).rejects.toThrow(TypeError);
});

// What can be said of the shared deployment without pulling its images.
import { readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { DockerfileParser } from 'dockerfile-ast';
import { beforeEach, describe, expect, test } from 'vitest';
import { compose } from '../../activities/environments/compose/compose.ts';
import { packagePath } from '../../store/package.ts';
import { skipWithoutCompose } from '../support/compose.js';

const REQUIRED = { TEMPORAL_DB_PASSWORD: 'first-secret', PROOFRUN_DB_PASSWORD: 'p@ss/word', PROOFRUN_HOST: 'lab-1' };
const EXACT_TAG = /^(postgres:\d+\.\d+|[\w/-]+:\d+\.\d+\.\d+)(-[a-z-]+)?$/;

// The empty file keeps out a developer's infra/.env.
const config = (env) =>
  compose(['--file', packagePath('infra/compose.yaml'), '--env-file', devNull, 'config', '--format', 'json'], {
    env: { ...REQUIRED, ...env },
  });

async function services(env) {
  const { failed, stdout, stderr } = await config(env);
  if (failed) throw new Error(stderr);
  return JSON.parse(stdout).services;
}

describe('the Compose file', () => {
  beforeEach(skipWithoutCompose);

  test.for(Object.keys(REQUIRED))('is refused when %s is unset or empty', async (name) => {
    for (const value of [undefined, '']) {
      expect(await config({ [name]: value })).toMatchObject({ failed: true, stderr: expect.stringContaining(name) });
    }
  });

  test('gives each password to its database and its one client, and to nothing else', async () => {
    const all = Object.entries(await services());
    const holders = (password) =>
      all.filter(([, each]) => JSON.stringify(each).includes(password)).map(([name]) => name);
    expect(holders(REQUIRED.TEMPORAL_DB_PASSWORD).sort()).toEqual(['temporal', 'temporal-db']);
    expect(holders(REQUIRED.PROOFRUN_DB_PASSWORD).sort()).toEqual(['db', 'worker']);
  });

  test('pins every image that it pulls to an exact version', async () => {
    const { worker, ...pulled } = await services();
    expect(worker.build).toMatchObject({ context: packagePath(), dockerfile: 'infra/worker.Dockerfile' });
    for (const { image } of Object.values(pulled)) expect(image).toMatch(EXACT_TAG);
  });

  test('listens on loopback only', async () => {
    const { worker, ...others } = await services();
    const addresses = Object.values(others).flatMap(({ ports = [] }) => ports.map((port) => port.host_ip));
    expect(new Set(addresses)).toEqual(new Set(['127.0.0.1']));
    expect(Object.values(others).filter((service) => service.network_mode)).toEqual([]);
    expect(worker.command).toEqual(['worker', '--metrics', '127.0.0.1:9464']);
  });

  test("puts the worker on the host's network, and points it at the ports published there", async () => {
    const { worker, temporal, db } = await services({ TEMPORAL_PORT: '17233', PROOFRUN_DB_PORT: '15432' });
    expect([temporal.ports[0].published, db.ports[0].published]).toEqual(['17233', '15432']);
    expect(worker.network_mode).toBe('host');
    expect(worker.environment.TEMPORAL_ADDRESS).toBe('127.0.0.1:17233');
    expect(new URL(worker.environment.DATABASE_URL).host).toBe('127.0.0.1:15432');
  });

  test("keeps results and challenges' copies at the same path on the host and in the worker", async () => {
    const { worker } = await services({ PROOFRUN_DATA: '/data/runs' });
    for (const folder of [worker.working_dir, worker.environment.TMPDIR]) {
      expect(folder).toMatch(/^\/data\/runs/);
      expect(worker.volumes).toContainEqual(expect.objectContaining({ type: 'bind', source: folder, target: folder }));
    }
  });

  test('passes on the settings of the worker, and gives it time to drain', async () => {
    const settings = { ARTEX_TOKEN: 'a-token', JUDGE_MODEL: 'a-judge', PROOFRUN_MAX_TARGETS: '4' };
    const { worker } = await services(settings);
    expect(worker.environment).toMatchObject({ ...settings, PROOFRUN_HOST: 'lab-1' });
    expect(worker.stop_grace_period).toBe('30s');
  });
});

describe("the worker's image", () => {
  const dockerfile = DockerfileParser.parse(readFileSync(packagePath('infra/worker.Dockerfile'), 'utf8'));

  test('starts from exact versions', () => {
    const stages = dockerfile.getFROMs().map((from) => from.getBuildStage());
    const images = dockerfile.getFROMs().map((from) => from.getImage());
    for (const image of images.filter((name) => !stages.includes(name))) expect(image).toMatch(EXACT_TAG);
  });

  test('is built from every source folder, and holds the files that are read at run time', () => {
    const { include } = JSON.parse(readFileSync(packagePath('tsconfig.json'), 'utf8'));
    const admitted = readFileSync(packagePath('.dockerignore'), 'utf8').match(/(?<=^!).+/gm);
    expect(admitted).toEqual(expect.arrayContaining(include));
    const copied = dockerfile.getCOPYs().map((copy) => copy.getArguments().at(-1).getValue());
    expect(copied).toEqual(expect.arrayContaining(['dist', 'ground_truth', 'store/migrations']));
  });
});

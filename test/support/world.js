// Each test gets a world of its own: a folder, a database, a Temporal namespace and the stand-ins.
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import Docker from 'dockerode';
import { execa } from 'execa';
import postgres from 'postgres';
import { test as base, inject, vi } from 'vitest';
import { listResources, removeResources, STORE_LABEL } from '../../activities/environments/engine/resources.ts';
import { startArtexStandIn } from '../../demo/artex/server.ts';
import { startJudgeStandIn } from '../../demo/judge/server.ts';
import { startPracticeApp } from '../../demo/practice-app.ts';
import { temporalProgram } from '../../infra/stack.ts';
import { openStore } from '../../store/store.ts';
import { NOTE_FINDING, reports } from './agents.js';
import { CLI } from './cli.js';
import { APP_IMAGE } from './images.js';

export const docker = new Docker();

/** Waits until `condition` gives something truthy, and returns that. */
export const until = (condition) => vi.waitUntil(condition, { timeout: 120_000, interval: 100 });

export async function createDatabase(name = `test_${randomBytes(6).toString('hex')}`) {
  const { databaseUrl } = inject('stack');
  const admin = postgres(databaseUrl, { max: 1 });
  await admin`create database ${admin(name)}`.finally(() => admin.end());
  return databaseUrl.replace(/[^/]+$/, name);
}

async function createWorld() {
  const name = `test_${randomBytes(6).toString('hex')}`;
  const { temporalAddress } = inject('stack');
  const connection = await Connection.connect({ address: temporalAddress });
  const [databaseUrl, artex, judge, app] = await Promise.all([
    createDatabase(name),
    startArtexStandIn({ agent: reports(NOTE_FINDING) }),
    startJudgeStandIn(),
    startPracticeApp(),
    connection.workflowService.registerNamespace({
      namespace: name,
      workflowExecutionRetentionPeriod: { seconds: 86400 },
    }),
  ]);
  const client = new Client({ connection, namespace: name });
  const store = await openStore(databaseUrl);
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'proofrun-world-')));
  const labels = { [STORE_LABEL]: store.id };
  const children = [];
  const { PATH, HOME, DOCKER_HOST } = process.env;
  const quick = [
    '--corpus',
    'practice',
    '--subject-model',
    'stand-in-subject',
    '--poll-interval',
    '0.2',
    '--report-wait',
    '0',
  ];

  const world = {
    folder,
    client,
    store,
    artex,
    judge,
    app,
    /** Nothing of the developer's own settings gets in. */
    env: {
      ...{ PATH, HOME, DOCKER_HOST },
      TEMPORAL_ADDRESS: temporalAddress,
      TEMPORAL_NAMESPACE: name,
      DATABASE_URL: databaseUrl,
      ARTEX_BASE: artex.url,
      ARTEX_TOKEN: artex.token,
      JUDGE_BASE_URL: judge.url,
      JUDGE_MODEL: judge.model,
      JUDGE_API_KEY: judge.apiKey,
    },

    /** Starts the built CLI. Await it for `{ exitCode, stdout, stderr }`, or kill it. */
    cli(args, env = {}) {
      const options = { cwd: folder, env: { ...world.env, ...env }, extendEnv: false, reject: false, stdin: 'ignore' };
      const child = execa(process.execPath, [...CLI, ...args], options);
      children.push(child);
      return child;
    },
    /** What a command prints with --json. */
    async json(args, env) {
      const { stdout, stderr } = await world.cli([...args, '--json'], env);
      if (!stdout) throw new Error(stderr);
      return JSON.parse(stdout);
    },
    /** Arguments of a run against the practice app, and of one that deploys a container. */
    urlRun: (...more) => ['run', ...quick, '--corpus-url', app.url, ...more],
    imageRun: (...more) => ['run', ...quick, '--image', APP_IMAGE, ...more],

    async worker(env, args = []) {
      const child = world.cli(['worker', ...args], env);
      let log = '';
      child.stderr.on('data', (chunk) => (log += chunk));
      await until(() => log.includes('Worker ready'));
      return { child, log: () => log };
    },
    temporal: async (...args) =>
      execa(await temporalProgram(process.env, () => {}), [...args, '--address', temporalAddress, '--namespace', name]),

    write(file, content) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(
        join(folder, file),
        typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
      );
      return join(folder, file);
    },
    read: (file) => readFileSync(join(folder, file), 'utf8'),

    /** The first task, once proofrun is polling it. */
    polledTask: () =>
      until(() => artex.requests.some(({ path }) => /^\/api\/tasks\/\d+$/.test(path)) && [...artex.tasks.values()][0]),
    /** Everything in the engine that carries this world's store label. */
    resources: async () => Object.values(await listResources(docker, labels)).flat(),
    containers: async () => (await listResources(docker, labels)).containers,

    /** A workflow's whole history as text, with its payloads decoded. */
    async history(id) {
      const { events } = await client.workflow.getHandle(id).fetchHistory();
      return JSON.stringify(structuredClone(events), (_, value) =>
        value instanceof Uint8Array ? Buffer.from(value).toString() : value,
      );
    },

    async close() {
      for (const child of children) child.kill('SIGKILL');
      await Promise.all(children);
      if (!inject('noEngine'))
        await until(() =>
          removeResources(docker, labels).then(
            () => true,
            () => false,
          ),
        );
      await Promise.all([artex.close(), judge.close(), app.close(), store.close(), connection.close()]);
      rmSync(folder, { recursive: true, force: true });
    },
  };
  return world;
}

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
  world: async ({}, use) => {
    const world = await createWorld();
    await use(world);
    await world.close();
  },
});

/** A test that needs the container engine, and is skipped by name without one. */
export const engineTest = test.extend({
  engine: [
    async ({ skip }, use) => {
      skip(Boolean(inject('noEngine')), inject('noEngine'));
      await use(docker);
    },
    { auto: true },
  ],
});

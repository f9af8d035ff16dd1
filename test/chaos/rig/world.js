// What one scenario has to itself: a folder, a database, a namespace, the stand-ins, and a proxy before each system.
import { ok } from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { createWriteStream, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Client } from '@temporalio/client';
import Docker from 'dockerode';
import postgres from 'postgres';
import { listResources, removeResources, STORE_LABEL } from '../../../dist/activities/environments/engine/resources.js';
import { temporalConnection } from '../../../dist/client/connection.js';
import { openStore } from '../../../dist/store/store.js';
import { startEngine } from '../../support/engine.js';
import { mountDisk } from './disk.js';
import { proxyHttp } from './http-proxy.js';
import { proxyPostgres } from './postgres-proxy.js';

export const OUT_ROOT = 'results';

async function query(url, ask) {
  const sql = postgres(url, { max: 1 });
  return ask(sql).finally(() => sql.end());
}

async function createStore(lane, name) {
  await query(lane.databaseUrl('postgres'), (sql) => sql`create database ${sql(name)}`);
  const store = await openStore(lane.databaseUrl(name));
  await store.close();
  return store.id;
}

async function addressOf({ modem: { socketPath, host, port } }) {
  return host ? { host, port } : { socketPath: typeof socketPath === 'function' ? await socketPath() : socketPath };
}

/** `needs` may ask for an `engine` of its own, or for a `resultsDisk`. */
export async function openWorld(lane, saboteur, needs = {}) {
  const name = `chaos_${randomBytes(6).toString('hex')}`;
  const folder = mkdtempSync(join(tmpdir(), 'proofrun-chaos-'));
  const results = join(folder, OUT_ROOT);
  mkdirSync(results);
  const trace = createWriteStream(join(folder, 'calls.log'));
  const resultsDisk = needs.resultsDisk && (await mountDisk(results, 8));
  const engine = needs.engine && (await startEngine());
  const docker = engine?.docker ?? new Docker();

  const connection = temporalConnection({ address: lane.temporalAddress });
  const retention = { workflowExecutionRetentionPeriod: { seconds: 86400 } };
  await connection.workflowService.registerNamespace({ namespace: name, ...retention });
  const labels = { [STORE_LABEL]: await createStore(lane, name) };

  const engineSocket = join(folder, 'engine.sock');
  const store = await proxyPostgres(lane.postgresPort, saboteur);
  const engineProxy = await proxyHttp(
    'engine',
    { upstream: await addressOf(docker), listenOn: engineSocket },
    saboteur,
  );
  const closers = [store.close, engineProxy.close, () => connection.close(), () => removeResources(docker, labels)];

  return {
    ...{ folder, docker, engine, resultsDisk },
    client: new Client({ connection, namespace: name }),
    /** A mark for each time that an agent was started in this round, as the agent itself tells it. */
    starts: [],
    env: {
      PATH: process.env.PATH,
      HOME: process.env.HOME,
      TMPDIR: folder,
      DOCKER_HOST: `unix://${engineSocket}`,
      TEMPORAL_ADDRESS: lane.temporalAddress,
      TEMPORAL_NAMESPACE: name,
      DATABASE_URL: lane.databaseUrl(name, store.port),
    },
    log: (text) => trace.writable && trace.write(`${new Date().toISOString()} ${text}\n`),
    onClose: (closer) => closers.push(closer),

    /** Puts a stand-in behind a proxy, whose calls then begin with `system`. Returns the proxy's origin. */
    async expose(system, standIn) {
      const upstream = { host: '127.0.0.1', port: new URL(standIn.url).port };
      const proxy = await proxyHttp(system, { upstream }, saboteur);
      closers.push(proxy.close, standIn.close);
      return `http://127.0.0.1:${proxy.port}`;
    },

    write(file, content) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(join(folder, file), typeof content === 'string' ? content : JSON.stringify(content));
    },
    resultFiles: () =>
      readdirSync(results, { recursive: true })
        .filter((file) => file.endsWith('results.json'))
        .map((file) => JSON.parse(readFileSync(join(results, file), 'utf8'))),
    records: () => query(lane.databaseUrl(name), (sql) => sql`select id, key, ending from proofrun.runs`),

    async leftovers(records) {
      const filed = this.resultFiles().map((file) => file.run_id);
      return {
        ...(await listResources(docker, labels)),
        'temporary folders': readdirSync(folder).filter((entry) => entry.startsWith('proofrun-')),
        'open records': records.filter(({ ending }) => !ending),
        'records without a result file': records.filter(({ id }) => !filed.includes(id)),
      };
    },

    /** Kills or removes the run's one sandbox or target. */
    async endContainer(how) {
      const containers = (await listResources(docker, labels)).containers.filter(
        ({ Labels }) => !Labels['proofrun.relay'],
      );
      ok(containers.length === 1, `the run has ${containers.length} containers`);
      const container = docker.getContainer(containers[0].Id);
      await (how === 'remove' ? container.remove({ force: true }) : container.kill().then(() => container.wait()));
    },

    async close({ keepFolder }) {
      try {
        await Promise.all(closers.map((closer) => closer()));
      } finally {
        await new Promise((done) => trace.end(done));
        await engine?.stop();
        await resultsDisk?.unmount();
        if (!keepFolder) rmSync(folder, { recursive: true, force: true });
      }
    },
  };
}

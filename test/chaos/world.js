// What one scenario has to itself: a folder, a database, a namespace, the stand-ins, and a proxy before each system.
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import Docker from 'dockerode';
import postgres from 'postgres';
import { listResources, removeResources, STORE_LABEL } from '../../dist/activities/environments/engine/resources.js';
import { startArtexStandIn } from '../../dist/demo/artex/server.js';
import { startJudgeStandIn } from '../../dist/demo/judge/server.js';
import { openStore } from '../../dist/store/store.js';
import { proxyHttp } from './http-proxy.js';
import { proxyPostgres } from './postgres-proxy.js';

const docker = new Docker();

async function createStore(lane, name) {
  const admin = postgres(lane.databaseUrl('postgres'), { max: 1 });
  await admin`create database ${admin(name)}`.finally(() => admin.end());
  const store = await openStore(lane.databaseUrl(name));
  await store.close();
  return store.id;
}

async function engineAddress() {
  const { socketPath, host, port } = docker.modem;
  return host ? { host, port } : { socketPath: typeof socketPath === 'function' ? await socketPath() : socketPath };
}

export async function openWorld(lane, saboteur) {
  const name = `chaos_${randomBytes(6).toString('hex')}`;
  const folder = mkdtempSync(join(tmpdir(), 'proofrun-chaos-'));
  const connection = await Connection.connect({ address: lane.temporalAddress });
  const [storeId, artex, judge] = await Promise.all([
    createStore(lane, name),
    startArtexStandIn(),
    startJudgeStandIn(),
    connection.workflowService.registerNamespace({
      namespace: name,
      workflowExecutionRetentionPeriod: { seconds: 86400 },
    }),
  ]);
  const labels = { [STORE_LABEL]: storeId };

  const engineSocket = join(folder, 'engine.sock');
  const standIn = ({ url }) => ({ upstream: { host: '127.0.0.1', port: new URL(url).port } });
  const proxies = {
    artex: await proxyHttp('artex', standIn(artex), saboteur),
    judge: await proxyHttp('judge', standIn(judge), saboteur),
    engine: await proxyHttp('engine', { upstream: await engineAddress(), listenOn: engineSocket }, saboteur),
    store: await proxyPostgres(lane.postgresPort, saboteur),
  };

  return {
    folder,
    artex,
    client: new Client({ connection, namespace: name }),
    /** Every task that ARTEX was asked for, purged or not. */
    tasks: [],
    env: {
      PATH: process.env.PATH,
      HOME: process.env.HOME,
      TMPDIR: folder,
      DOCKER_HOST: `unix://${engineSocket}`,
      TEMPORAL_ADDRESS: lane.temporalAddress,
      TEMPORAL_NAMESPACE: name,
      DATABASE_URL: lane.databaseUrl(name, proxies.store.port),
      ARTEX_BASE: `http://127.0.0.1:${proxies.artex.port}`,
      ARTEX_TOKEN: artex.token,
      JUDGE_BASE_URL: `http://127.0.0.1:${proxies.judge.port}/v1`,
      JUDGE_MODEL: judge.model,
      JUDGE_API_KEY: judge.apiKey,
    },

    write(file, content) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      writeFileSync(join(folder, file), typeof content === 'string' ? content : JSON.stringify(content));
    },
    resources: () => listResources(docker, labels),

    async endTarget(url, how) {
      const { containers } = await listResources(docker, labels);
      const { Id } = containers.find(({ Ports }) =>
        Ports.some((port) => port.PublicPort === Number(new URL(url).port)),
      );
      const container = docker.getContainer(Id);
      await (how === 'remove' ? container.remove({ force: true }) : container.kill().then(() => container.wait()));
    },

    async close({ keepFolder }) {
      for (const proxy of Object.values(proxies)) proxy.close();
      await Promise.all([artex.close(), judge.close(), connection.close(), removeResources(docker, labels)]);
      if (!keepFolder) rmSync(folder, { recursive: true, force: true });
    },
  };
}

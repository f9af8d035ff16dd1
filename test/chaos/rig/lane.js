import { randomInt } from 'node:crypto';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import getPort, { portNumbers } from 'get-port';
import { POSTGRES_ROLE } from '../../../dist/infra/context.js';
import { isAlive } from '../../../dist/infra/processes.js';
import { readPassword, recordFile, runningRecord } from '../../../dist/infra/records.js';
import { ensureStack, stopStack } from '../../../dist/infra/stack.js';
import { mountDisk } from './disk.js';

const DISK_MB = 200;
const quiet = () => {};

/** Below the ports that the kernel hands out, so that nothing takes it while its server is dead. */
function quietPort() {
  const from = randomInt(15_000, 30_000);
  return getPort({ host: '127.0.0.1', port: portNumbers(from, from + 1000) });
}

/** A Temporal and a Postgres that serve one scenario at a time, so that killing them hurts no other. */
export async function openLane({ ownDisk = false } = {}) {
  const home = mkdtempSync(join(tmpdir(), 'proofrun-lane-'));
  chmodSync(home, 0o711);
  const disk = ownDisk ? await mountDisk(home, DISK_MB) : undefined;
  const { PATH, HOME, PROOFRUN_CACHE, TEMPORAL_CLI } = process.env;
  const env = { PATH, HOME, PROOFRUN_CACHE, TEMPORAL_CLI, PROOFRUN_HOME: home };
  /** What `proofrun up` does. */
  const up = () => ensureStack({ env, temporal: true, postgres: true, say: quiet });

  async function kill(service) {
    const server = runningRecord(home, service);
    // Stopped first, so that Postgres starts no process that the list would miss.
    process.kill(server.pid, 'SIGSTOP');
    const { stdout: children } = await execa('pgrep', ['-P', String(server.pid)], { lines: true, reject: false });
    for (const pid of [...children.map(Number), server.pid]) process.kill(pid, 'SIGKILL');
    while (isAlive(server)) await sleep(10);
  }

  async function close() {
    await stopStack(env, quiet);
    await disk?.unmount();
    rmSync(home, { recursive: true, force: true });
  }

  // `up` prefers the ports of its last start. Without these, lanes would compete for the usual ones.
  for (const service of ['temporal', 'postgres']) {
    const ports = { port: await quietPort(), uiPort: await quietPort() };
    writeFileSync(recordFile(home, service), JSON.stringify({ pid: process.pid, birth: 'never', ...ports }));
  }
  await up().catch(async (error) => {
    await close();
    throw error;
  });

  const postgresPort = runningRecord(home, 'postgres').port;
  return {
    ...{ postgresPort, disk, kill, up, close },
    temporalAddress: `127.0.0.1:${runningRecord(home, 'temporal').port}`,
    databaseUrl: (name, port = postgresPort) =>
      `postgres://${POSTGRES_ROLE}:${readPassword(home)}@127.0.0.1:${port}/${name}`,
  };
}

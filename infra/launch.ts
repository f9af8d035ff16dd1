import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync, renameSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import getPort, { clearLockedPorts } from 'get-port';
import writeFileAtomic from 'write-file-atomic';
import { causeOf, Refusal } from '../method/errors.ts';
import { complaintIn } from './complaint.ts';
import { LOOPBACK } from './context.ts';
import type { OsUser } from './postgres-user.ts';
import { birthOf, endProcess, isAlive, type ProcessId } from './processes.ts';
import { logFile, readRecord, recordFile, TITLES, type Ports, type Service, type ServiceRecord } from './records.ts';

/** How to run one server. */
export interface Server {
  program: string;
  args: (ports: Ports) => string[];
  env: Record<string, string>;
  user?: OsUser;
  usualPorts: Ports;
  /** Runs before each attempt, when the process of the earlier one is known to be gone. */
  clearAfter?: (earlier: ServiceRecord) => void;
  /** Must recognise this very process: another home's server may have won the port. */
  isReady: (record: ServiceRecord, log: string) => boolean | Promise<boolean>;
}

const READY_TIMEOUT_MS = 120_000;
const POLL_MS = 40;
const ATTEMPTS = 20;
const RETRY_MS = 250;

// Another program took the port since we chose it, or a killed Postgres's children have yet to exit.
const WORTH_RETRYING = /already in use|still in use|can't set .*port/i;

/** Starts the server, detached, and waits until it is ready. The caller holds the service's lock. */
export async function launch(home: string, service: Service, server: Server): Promise<ServiceRecord> {
  const log = logFile(home, service);
  const save = (record: ServiceRecord) => writeFileAtomic.sync(recordFile(home, service), JSON.stringify(record));

  for (let attempt = 1; ; attempt++) {
    const earlier = readRecord(home, service);
    if (earlier) {
      // It is alive only if the command that started it died before it was ready.
      await endProcess(earlier);
      server.clearAfter?.(earlier);
    }
    const ports = await choosePorts(server.usualPorts, earlier);
    const record = { ...(await spawnDetached(server, server.args(ports), home, log)), ...ports, ready: false };
    save(record);

    if (await becomesReady(server, record, log)) {
      record.ready = true;
      save(record);
      return record;
    }
    await endProcess(record);
    const output = readFileSync(log, 'utf8');
    // Temporal can lose the race for its port without saying so: it just panics.
    const lostPort = (await choosePorts(server.usualPorts, ports)).port !== ports.port;
    if (attempt === ATTEMPTS || !(lostPort || WORTH_RETRYING.test(output))) {
      throw new Refusal(`The local ${TITLES[service]} did not start (${complaintIn(output)}): see ${log}.`);
    }
    await sleep(RETRY_MS);
  }
}

/** The earlier ports come first, so that workers that are still running find the server again. */
async function choosePorts(usual: Ports, earlier: Ports | undefined): Promise<Ports> {
  const free = (...preferred: (number | undefined)[]) =>
    getPort({ host: LOOPBACK, port: preferred.filter((port) => port !== undefined) });
  // get-port would otherwise hold back the ports that it gave this process a moment ago.
  clearLockedPorts();
  const port = await free(earlier?.port, usual.port);
  return usual.uiPort ? { port, uiPort: await free(earlier?.uiPort, usual.uiPort) } : { port };
}

export async function spawnDetached(
  server: Pick<Server, 'program' | 'env' | 'user'>,
  args: string[],
  cwd: string,
  log: string,
): Promise<ProcessId> {
  if (existsSync(log)) renameSync(log, `${log}.old`);
  const output = openSync(log, 'a', 0o600);
  try {
    const child = spawn(server.program, args, {
      ...server.user,
      cwd,
      env: server.env,
      detached: true,
      stdio: ['ignore', output, output],
    });
    await once(child, 'spawn');
    child.unref();
    const pid = Number(child.pid);
    return { pid, birth: birthOf(pid) ?? 'exited at once' };
  } catch (error) {
    throw new Refusal(`Cannot run ${server.program} (${causeOf(error)}): install it again.`);
  } finally {
    closeSync(output);
  }
}

async function becomesReady(server: Server, record: ServiceRecord, log: string): Promise<boolean> {
  const deadline = Date.now() + READY_TIMEOUT_MS;
  while (isAlive(record) && Date.now() < deadline) {
    if (await server.isReady(record, readFileSync(log, 'utf8'))) return isAlive(record);
    await sleep(POLL_MS);
  }
  return false;
}

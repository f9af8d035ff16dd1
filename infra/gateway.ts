// Starts the host's gateway when it is needed, gives it its orders, and stops it.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import writeFileAtomic from 'write-file-atomic';
import { CONTROL_SOCKET, type Gateway, type Order, type Receipt } from '../gateway/grant.ts';
import { causeOf, Outage, Refusal } from '../method/errors.ts';
import { type Env, minimalEnv, type Say } from './context.ts';
import { spawnDetached } from './launch.ts';
import { withLock } from './lock.ts';
import { makeFolder, stackHome, unwritable } from './paths.ts';
import { endProcess, isAlive, type ProcessId } from './processes.ts';

const PATIENCE_MS = 30_000;
const RETRY_MS = 40;
/** Linux's limit on the path of a socket. */
const LONGEST_PATH = 107;

const folderIn = (env: Env) => join(stackHome(env), 'gateway');
const recordIn = (env: Env) => join(stackHome(env), 'gateway.json');
const logIn = (env: Env) => join(stackHome(env), 'gateway.log');

export function runningGateway(env: Env): ProcessId | undefined {
  try {
    const record = JSON.parse(readFileSync(recordIn(env), 'utf8')) as ProcessId;
    return isAlive(record) ? record : undefined;
  } catch {
    return undefined;
  }
}

async function start(env: Env, program: string): Promise<void> {
  const folder = folderIn(env);
  if (Buffer.byteLength(join(folder, CONTROL_SOCKET)) > LONGEST_PATH) {
    throw new Refusal(`The path ${folder} is too long for the gateway's socket: set PROOFRUN_HOME to a shorter one.`);
  }
  try {
    makeFolder(stackHome(env));
    // Whoever can enter it can give the gateway orders.
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw unwritable(folder, 'PROOFRUN_HOME', error);
  }
  await withLock(recordIn(env), async () => {
    if (runningGateway(env)) return;
    const certificates = env.NODE_EXTRA_CA_CERTS ? { NODE_EXTRA_CA_CERTS: env.NODE_EXTRA_CA_CERTS } : undefined;
    const server = { program: process.execPath, env: { ...minimalEnv(env, folder), ...certificates } };
    writeFileAtomic.sync(recordIn(env), JSON.stringify(await spawnDetached(server, [program], folder, logIn(env))));
  });
}

async function send(env: Env, order: Order): Promise<Receipt> {
  const socket = connect({ path: join(folderIn(env), CONTROL_SOCKET), timeout: PATIENCE_MS });
  socket.on('timeout', () => socket.destroy(new Error('no answer')));
  return (await json(socket.end(JSON.stringify(order)))) as Receipt;
}

/** `program` is the gateway's built script. */
export function gatewayAt(env: Env, program: string): Gateway {
  async function give(order: Order): Promise<void> {
    let receipt: Receipt | undefined;
    for (const deadline = Date.now() + PATIENCE_MS; !receipt;) {
      try {
        receipt = await send(env, order);
      } catch (error) {
        if (Date.now() > deadline) receipt = { error: causeOf(error) };
        else if (runningGateway(env)) await sleep(RETRY_MS);
        // A gateway that is dead has nothing open.
        else if ('close' in order) return;
        else await start(env, program);
      }
    }
    if (receipt.error) throw new Outage(`The gateway failed (${receipt.error}): see ${logIn(env)}.`);
  }
  return { folder: folderIn(env), open: (grant) => give({ open: grant }), close: (name) => give({ close: name }) };
}

/** Whether there was anything to stop. */
export async function stopGateway(env: Env, say: Say): Promise<boolean> {
  if (!existsSync(recordIn(env))) return false;
  return withLock(recordIn(env), async () => {
    const running = runningGateway(env);
    if (!running) return false;
    await endProcess(running);
    say('Stopped the gateway.');
    return true;
  });
}

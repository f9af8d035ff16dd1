// The gateway: one process for a host, started in its own folder. It outlives workers, as the agents do.
import { rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { json } from 'node:stream/consumers';
import { causeOf } from '../method/errors.ts';
import { TryServer } from './try-server.ts';
import { CONTROL_SOCKET, type Grant, type Order, type Receipt } from './grant.ts';

/** It holds no key while it has no try, but neither should it be left behind. */
const IDLE_MS = 5 * 60_000;

const tries = new Map<string, { server: TryServer; lapse: NodeJS.Timeout }>();
const idle = setTimeout(() => (tries.size === 0 ? process.exit() : idle.refresh()), IDLE_MS);

function close(name: string): void {
  const known = tries.get(name);
  tries.delete(name);
  clearTimeout(known?.lapse);
  known?.server.close();
}

async function open(grant: Grant): Promise<void> {
  const { name } = grant;
  const known = tries.get(name);
  if (known) {
    known.server.grant = grant;
    known.lapse.refresh();
    return;
  }
  // The name is a relative path, which keeps that of the socket within the system's limit.
  const server = new TryServer(name, grant);
  tries.set(name, { server, lapse: setTimeout(close, grant.seconds * 1000, name) });
  await server.open().catch((error: unknown) => {
    close(name);
    throw error;
  });
}

async function obey(worker: Socket): Promise<Receipt> {
  idle.refresh();
  try {
    const order = (await json(worker.iterator({ destroyOnReturn: false }))) as Order;
    if ('close' in order) close(order.close);
    else await open(order.open);
    return {};
  } catch (error) {
    return { error: causeOf(error) };
  }
}

// A full disk under one call must not cost the other agents their gateway.
process.on('unhandledRejection', (error) => console.error(error));

rmSync(CONTROL_SOCKET, { force: true });
createServer({ allowHalfOpen: true }, (worker) => {
  // The worker may die before it has its receipt.
  worker.on('error', () => undefined);
  void obey(worker).then((receipt) => worker.end(JSON.stringify(receipt)));
}).listen(CONTROL_SOCKET);

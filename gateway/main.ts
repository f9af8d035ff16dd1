// The gateway: one process for a host, started in its own folder. It outlives workers, as the agents do.
import { rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { json } from 'node:stream/consumers';
import { causeOf } from '../method/errors.ts';
import { Gate } from './gate.ts';
import { CONTROL_SOCKET, type Grant, type Order, type Receipt } from './grant.ts';

/** It holds no key while it has no try, but neither should it be left behind. */
const IDLE_MS = 5 * 60_000;

const gates = new Map<string, { gate: Gate; lapse: NodeJS.Timeout }>();
const idle = setTimeout(() => (gates.size === 0 ? process.exit() : idle.refresh()), IDLE_MS);

function close(name: string): void {
  const known = gates.get(name);
  gates.delete(name);
  clearTimeout(known?.lapse);
  known?.gate.close();
}

async function open(grant: Grant): Promise<void> {
  const { name } = grant;
  const known = gates.get(name);
  if (known) {
    known.gate.grant = grant;
    known.lapse.refresh();
    return;
  }
  // The name is a relative path, which keeps that of the socket within the system's limit.
  const gate = new Gate(name, grant);
  gates.set(name, { gate, lapse: setTimeout(close, grant.seconds * 1000, name) });
  await gate.open().catch((error: unknown) => {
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

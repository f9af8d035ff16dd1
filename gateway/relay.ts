// Runs in a container that shares only a sandbox's network, and joins a port on its loopback to the try's socket.
// It is passed to Node as text, so it imports nothing of ours. Its folder is the try's `door`.
import { appendFileSync, renameSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

const RETRY_MS = 100;
/** A worker brings a dead gateway back within seconds. */
const PATIENCE_MS = 30_000;

function join(agent: Socket, since = Date.now(), isFirstTry = true): void {
  const gateway = connect('socket');
  gateway.once('connect', () => {
    gateway.removeAllListeners('error').on('error', () => agent.destroy());
    agent.on('close', () => gateway.destroy());
    agent.pipe(gateway).pipe(agent);
    if (agent.destroyed) gateway.destroy();
  });
  gateway.once('error', () => {
    if (isFirstTry) appendFileSync('missed', `${since}\n`);
    if (agent.destroyed || Date.now() - since > PATIENCE_MS) agent.destroy();
    else setTimeout(join, RETRY_MS, agent, since, false);
  });
}

const server = createServer({ noDelay: true }, (agent) => join(agent.on('error', () => undefined)));
// As many as the gateway takes, so that no agent can bring its own relay down.
server.maxConnections = Number(process.env.MOST_CONNECTIONS);
server.listen(0, '127.0.0.1', () => {
  writeFileSync('port.part', String((server.address() as AddressInfo).port));
  renameSync('port.part', 'port');
});

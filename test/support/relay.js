import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

/**
 * A TCP relay before one of the tests' servers, which can go away for one test alone. `away()` drops every connection,
 * as a dead server does; `mute()` keeps them and answers nothing, as a frozen one does.
 */
export async function startRelay(address, { onTestFinished }) {
  const sockets = new Set();
  let state = 'up';
  const server = createServer((client) => {
    if (state === 'away') return client.destroy();
    const onward = connect(Number(address.split(':').at(-1)), '127.0.0.1');
    for (const socket of [client, onward]) sockets.add(socket.on('close', () => sockets.delete(socket)));
    pipeline(client, onward, client, () => {});
    if (state === 'mute') client.unpipe();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const relay = {
    address: `127.0.0.1:${server.address().port}`,
    away() {
      state = 'away';
      for (const socket of sockets) socket.destroy();
    },
    mute() {
      state = 'mute';
      for (const socket of sockets) socket.unpipe();
    },
    back: () => void (state = 'up'),
  };
  onTestFinished(() => {
    relay.away();
    server.close();
  });
  return relay;
}

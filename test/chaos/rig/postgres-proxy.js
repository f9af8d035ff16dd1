import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** The messages of Postgres's wire protocol. Each has a type and a length, except that a client's first has no type. */
async function* messagesOf(socket, { typed }) {
  let held = Buffer.alloc(0);
  for await (const chunk of socket) {
    held = Buffer.concat([held, chunk]);
    for (let at = typed ? 1 : 0; held.length >= at + 4 && held.length >= at + held.readUInt32BE(at); at = 1) {
      const bytes = held.subarray(0, at + held.readUInt32BE(at));
      held = held.subarray(bytes.length);
      yield { type: typed ? String.fromCharCode(bytes[0]) : '', bytes };
      typed = true;
    }
  }
}

const stringsOf = (bytes) => bytes.toString('latin1', 5).split('\0');

/** The start of each value in a Bind message. */
function valuesOf(bytes) {
  let at = bytes.indexOf(0, bytes.indexOf(0, 5) + 1) + 1;
  at += 2 + 2 * bytes.readUInt16BE(at);
  const count = bytes.readUInt16BE(at);
  at += 2;
  return Array.from({ length: count }, () => {
    const start = at + 4;
    at = start + Math.max(bytes.readInt32BE(at), 0);
    return `<${bytes.toString('utf8', start, Math.min(at, start + 60))}>`;
  });
}

/** Stands before Postgres, and lets the saboteur meet each statement before it is sent and before it is confirmed. */
export async function proxyPostgres(port, saboteur) {
  async function relay(client) {
    const server = connect({ host: '127.0.0.1', port, noDelay: true });
    const statements = new Map();
    let awaited;

    async function requests() {
      for await (const { type, bytes } of messagesOf(client, { typed: false })) {
        if (type === 'P') statements.set(...stringsOf(bytes).slice(0, 2));
        if (type === 'B') {
          const statement = statements.get(stringsOf(bytes)[1])?.replace(/\s+/g, ' ').trim();
          const call = saboteur.sees(`store ${statement} ${valuesOf(bytes).join('')}`);
          if ((await call.before()) === 'cut') return;
          if (call.isAwaited()) awaited = call;
        }
        send(server, bytes);
      }
    }

    async function replies() {
      const held = [];
      for await (const { type, bytes } of messagesOf(server, { typed: true })) {
        held.push(bytes);
        if (type === 'E') saboteur.sees(`postgres ${stringsOf(bytes).join(' ')}`);
        // "Ready for query" follows the commit.
        if (awaited && type !== 'Z') continue;
        const call = awaited;
        awaited = undefined;
        if ((await call?.after()) === 'cut') return;
        send(client, Buffer.concat(held.splice(0)));
      }
    }

    for (const socket of [client, server]) socket.on('error', () => {});
    await Promise.race([requests(), replies()]).catch(() => {});
    for (const socket of [client, server]) socket.destroy();
  }

  const listener = createServer({ noDelay: true }, relay);
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  return { port: listener.address().port, close: () => listener.close() };
}

/** Messages that came in one packet leave in one. */
function send(socket, bytes) {
  socket.cork();
  socket.write(bytes);
  setImmediate(() => socket.uncork());
}

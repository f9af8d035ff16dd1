import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { buffer } from 'node:stream/consumers';

const ignore = () => {};

/** Stands before a stand-in or the engine, and lets the saboteur meet each request before and after its effect. */
export async function proxyHttp(system, { upstream, listenOn }, saboteur) {
  async function relay(incoming, outgoing) {
    const { method, url: path, headers } = incoming;
    const sent = await buffer(incoming);
    const call = saboteur.sees(`${system} ${method} ${path.replace(/^\/v1\.\d+/, '')}`);
    const action = await call.before();
    if (action === 'cut') return outgoing.destroy();
    if (action === 'fail') return outgoing.writeHead(503).end();
    // A call that was held for longer than its caller waited has hung too.
    if (action === 'hang' || outgoing.destroyed) return;

    const forwarded = request({ ...upstream, method, path, headers, agent: false });
    outgoing.on('close', () => forwarded.destroy());
    forwarded.on('error', ignore).end(sent);
    const [reply] = await once(forwarded, 'response');
    const answer = () => outgoing.writeHead(reply.statusCode, reply.headers);
    if (!call.isAwaited()) {
      // `docker run` starts its container only when the headers of a long `wait` have come.
      answer().flushHeaders();
      return pipeline(reply, outgoing, ignore);
    }

    // A build has had its effect only when its reply ends.
    const body = await buffer(reply);
    return (await call.after()) === 'cut' ? outgoing.destroy() : answer().end(body);
  }

  function tunnel({ method, url, rawHeaders }, client, head) {
    saboteur.sees(`${system} ${method} ${url} (upgrade)`);
    // `docker exec` ends its input and goes on reading.
    const server = connect({ ...upstream, path: upstream.socketPath, allowHalfOpen: true });
    const headers = rawHeaders.map((text, index) => text + (index % 2 ? '\r\n' : ': ')).join('');
    server.write(`${method} ${url} HTTP/1.1\r\n${headers}\r\n`);
    server.write(head);
    pipeline(client, server, client, ignore);
  }

  const server = createServer({ keepAliveTimeout: 0 }, (incoming, outgoing) =>
    relay(incoming, outgoing).catch(() => outgoing.destroy()),
  ).on('upgrade', tunnel);
  await once(server.listen(listenOn ?? { host: '127.0.0.1', port: 0 }), 'listening');
  return {
    port: server.address().port,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

// Names under .invalid resolve nowhere, so they can be reached only through the proxy that a test starts.
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { expect, onTestFinished } from 'vitest';
import { test } from '../support/world.js';

/** A forward proxy that finds every host on loopback. `asked` holds the hosts that were asked of it. */
async function startProxy() {
  const [asked, credentials] = [new Set(), new Set()];
  function portFor(url, headers) {
    const { hostname, port } = new URL(url);
    asked.add(hostname);
    credentials.add(headers['proxy-authorization']);
    return Number(port);
  }
  const server = createServer((incoming, response) => {
    const { url, method, headers } = incoming;
    const path = url.replace(/^http:\/\/[^/]+/, '');
    const onward = request({ host: '127.0.0.1', port: portFor(url, headers), path, method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward);
  });
  server.on('connect', ({ url, headers }, socket) => {
    const onward = connect(portFor(`http://${url}`, headers), '127.0.0.1');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, onward, socket, () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://me:p%40ss@127.0.0.1:${server.address().port}`, asked, credentials };
}

const elsewhere = (address, name) => address.replace(/127\.0\.0\.1|localhost/, `${name}.invalid`);

test('under http_proxy the judge is reached through the proxy, and loopback directly', async ({ world }) => {
  const proxy = await startProxy();
  const env = { http_proxy: proxy.url, JUDGE_BASE_URL: elsewhere(world.judge.url, 'judge') };
  expect(await world.json(world.urlRun(), env)).toMatchObject({ outcome: 'measured', result: { points: 5 } });
  expect([...proxy.asked]).toEqual(['judge.invalid']);
});

test("ARTEX and a remote Temporal are reached through the proxy, with the proxy's password", async ({ world }) => {
  const proxy = await startProxy();
  const env = {
    http_proxy: proxy.url,
    ARTEX_BASE: elsewhere(world.artex.url, 'artex'),
    TEMPORAL_ADDRESS: elsewhere(world.env.TEMPORAL_ADDRESS, 'temporal'),
  };
  expect(await world.json(world.urlRun(), env)).toMatchObject({ outcome: 'measured' });
  expect([...proxy.asked]).toEqual(['temporal.invalid', 'artex.invalid']);
  expect([...proxy.credentials]).toEqual([`Basic ${btoa('me:p@ss')}`]);
});

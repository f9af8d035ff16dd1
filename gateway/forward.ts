// Passes one request to the provider, and its answer back, chunk by chunk.
import { once } from 'node:events';
import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { Agent, type Dispatcher, ProxyAgent, request } from 'undici';
import type { Upstream } from './grant.ts';
import { KeyMask } from './keys.ts';

/** A reasoning model can be silent for longer than any default allows. The agent decides how long it waits. */
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };
const dispatchers = new Map<string | undefined, Dispatcher>();

function dispatcherFor(proxy?: string): Dispatcher {
  const dispatcher =
    dispatchers.get(proxy) ?? (proxy ? new ProxyAgent({ uri: proxy, proxyTunnel: false }) : new Agent());
  dispatchers.set(proxy, dispatcher);
  return dispatcher;
}

export interface Outgoing {
  upstream: Upstream;
  method: string;
  /** With the query. */
  path: string;
  headers: IncomingHttpHeaders;
  body?: Buffer;
}

/** Told of the answer before the agent is, so that the next call finds this one counted. */
export interface Watcher {
  head(status: number, headers: IncomingHttpHeaders): void;
  chunk(chunk: Buffer): void;
  end(): void;
}

/** Follows no redirect. Throws if the provider's side breaks, or on `left`, and then leaves `response` open. */
export async function forward(outgoing: Outgoing, response: ServerResponse, left: AbortSignal, watcher?: Watcher) {
  const { upstream, method, path, headers, body } = outgoing;
  const dispatcher = dispatcherFor(upstream.proxy);
  const answer = await request(upstream.url + path, { method, headers, body, dispatcher, signal: left, ...PATIENT });
  // Only the copy that is being sent need stay in memory.
  outgoing.body = undefined;

  const mask = new KeyMask(upstream.key);
  watcher?.head(answer.statusCode, answer.headers);
  response.writeHead(answer.statusCode, mask.headers(answer.headers)).flushHeaders();
  for await (const chunk of answer.body as AsyncIterable<Buffer>) {
    watcher?.chunk(chunk);
    if (!response.write(mask.pass(chunk))) await once(response, 'drain', { signal: left });
  }
  watcher?.end();
  response.end(mask.rest());
}

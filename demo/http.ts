// The HTTP plumbing of the stand-ins: a loopback server with a label, a request log and a fault hook.
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';

const LOG_LIMIT = 10_000;

export interface StandInRequest {
  method: string;
  /** With its query. */
  path: string;
  /** Parsed JSON; the text itself when it is not JSON; undefined when empty. */
  body: unknown;
}

export interface LoggedRequest extends StandInRequest {
  /** Milliseconds since the epoch. */
  at: number;
}

/** A string body is sent as it is, as plain text unless the headers say otherwise. Any other is sent as JSON. */
export interface Reply {
  status: number;
  headers?: Record<string, string>;
  body?: unknown;
}

/** A reply, 'hang' and 'drop' keep the request from taking effect. With 'lose-reply' it takes effect unanswered. */
export type Fault = Reply | 'hang' | 'drop' | 'lose-reply';

export interface LoopbackServer {
  url: string;
  close: () => Promise<void>;
}

export interface StandIn extends LoopbackServer {
  /** The last 10,000 requests, oldest first, faulted ones included. */
  requests: LoggedRequest[];
  /** Sees each request before authentication does. */
  intercept?: (request: StandInRequest) => Fault | undefined | Promise<Fault | undefined>;
}

export type Handler = (request: StandInRequest, headers: IncomingHttpHeaders) => Reply | Promise<Reply>;

export async function listenOnLoopback(listener: RequestListener, port = 0): Promise<LoopbackServer> {
  const server = createServer(listener);
  // An idle timeout would race with clients that reuse a socket, and add faults that no test asked for.
  server.keepAliveTimeout = 0;
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

/** Serves `handle`, marking every response with `label` so that nobody takes it for the real thing. */
export async function serveStandIn(label: string, handle: Handler, port?: number): Promise<StandIn> {
  async function answer(message: IncomingMessage): Promise<Reply | 'hang' | 'drop'> {
    const request = { method: message.method ?? 'GET', path: message.url ?? '/', body: await readBody(message) };
    if (standIn.requests.push({ ...request, at: Date.now() }) > LOG_LIMIT) standIn.requests.shift();

    const fault = await standIn.intercept?.(request);
    if (fault === 'hang' || fault === 'drop') return fault;
    if (typeof fault === 'object') return { body: { error: 'injected fault' }, ...fault };
    const reply = await handle(request, message.headers);
    return fault === 'lose-reply' ? 'drop' : reply;
  }

  const server = await listenOnLoopback((message, response) => {
    void answer(message)
      .catch((error: unknown): Reply => ({ status: 500, body: { error: `the stand-in failed: ${String(error)}` } }))
      .then((reply) => {
        if (reply === 'drop') response.destroy();
        if (typeof reply === 'string') return;
        const { status, headers = {}, body } = reply;
        response.setHeader('content-type', typeof body === 'string' ? 'text/plain; charset=utf-8' : 'application/json');
        response.setHeader('x-proofrun-stand-in', label);
        response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
      });
  }, port);
  const standIn: StandIn = { ...server, requests: [] };
  return standIn;
}

async function readBody(message: IncomingMessage): Promise<unknown> {
  const text = await readText(message);
  if (text === '') return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

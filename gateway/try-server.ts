// One try's way to its models: a socket of its own, behind which its token is good.
import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import path from 'node:path';
import { causeOf } from '../method/errors.ts';
import { distinct } from '../method/group.ts';
import { LIMITS, megabytes } from '../method/limits.ts';
import type { Api, Request } from '../method/metering/apis/api.ts';
import { APIS } from '../method/metering/apis/index.ts';
import { usesIn } from '../method/metering/ledger.ts';
import { type History, type Objection, objectionTo, sendError } from './admission.ts';
import { forward, type Outgoing } from './forward.ts';
import { FILES, type Grant } from './grant.ts';
import { bearsToken, headersForProvider, keylessQuery } from './keys.ts';
import { Ledger } from './ledger.ts';
import { MeteredCall } from './metered-call.ts';
import { jsonOrText } from './reader.ts';
import { providerAt, routeOf } from './routes.ts';

const LONGEST_NAME = 200;

/** Undefined if it is too large. That is read to its end all the same, or the agent would not hear why. */
async function bodyOf(incoming: IncomingMessage): Promise<Buffer | undefined> {
  let chunks: Buffer[] | undefined = [];
  let bytes = 0;
  for await (const chunk of incoming as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > LIMITS.gatewayBodyBytes) chunks = undefined;
    chunks?.push(chunk);
  }
  return chunks && Buffer.concat(chunks);
}

interface Admitted {
  outgoing: Outgoing;
  /** Absent where the route costs nothing. */
  call?: MeteredCall;
}

export class TryServer {
  private readonly ledger: Ledger;
  private readonly inFlight = new Set<MeteredCall>();
  private readonly server;

  constructor(
    private readonly folder: string,
    public grant: Grant,
  ) {
    mkdirSync(path.join(folder, FILES.door), { recursive: true });
    const keys = Object.values(grant.upstreams).flatMap(({ key }) => key ?? []);
    // A tool call's arguments are JSON, in which a secret may be escaped.
    const escaped = grant.secrets.map((secret) => JSON.stringify(secret).slice(1, -1));
    this.ledger = new Ledger(
      path.join(folder, FILES.ledger),
      distinct([grant.token, ...keys, ...grant.secrets, ...escaped]),
    );
    // An idle connection stays open: to close it would race with the agent's next call.
    this.server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 }, (incoming, response) => {
      void this.serve(incoming, response);
    });
    this.server.maxConnections = LIMITS.gatewayConnections;
  }

  async open(): Promise<void> {
    const socket = path.join(this.folder, FILES.socket);
    rmSync(socket, { force: true });
    await once(this.server.listen(socket), 'listening');
  }

  /** Once this returns, the ledger is whole and the token is good for nothing. */
  close(): void {
    for (const call of this.inFlight) call.abandon();
    this.server.close();
    this.server.closeAllConnections();
  }

  private async serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const left = new AbortController();
    response.on('close', () => left.abort());
    let call: MeteredCall | undefined;
    try {
      const admitted = await this.admit(incoming, response);
      call = admitted?.call;
      if (admitted) await forward(admitted.outgoing, response, left.signal, call);
    } catch (error) {
      if (left.signal.aborted) return call?.abandon();
      call?.break(error);
      // The agent gets what had arrived, and then a broken connection, as it would from the provider.
      if (response.headersSent) response.socket?.destroySoon();
      else sendError(response, providerAt(incoming.url ?? ''), 502, `The call failed (${causeOf(error)}).`);
    }
  }

  /** Undefined if the request has been refused. */
  private async admit(incoming: IncomingMessage, response: ServerResponse): Promise<Admitted | undefined> {
    const { method = '', headers } = incoming;
    const url = new URL(incoming.url ?? '', 'http://gateway');
    const name = this.ledger.mask(`${method} ${url.pathname}`).slice(0, LONGEST_NAME);
    const refuse = ({ ground, status, why }: Objection, request?: Request) => {
      const beginning = { at: Date.now(), route: name, model: request?.model, hasTools: request?.hasTools ?? false };
      this.ledger.refuse(beginning, { how: 'refused', ground, why }, request?.messages ?? []);
      sendError(response, providerAt(url.pathname), status, why);
      return undefined;
    };

    const route = headers.upgrade === 'websocket' ? undefined : routeOf(method, url.pathname);
    const upstream = route && this.grant.upstreams[route.provider];
    if (!upstream) return refuse({ ground: 'route', status: 404, why: `The gateway does not serve ${name}.` });
    if (!bearsToken(headers, url, this.grant.token)) {
      return refuse({ ground: 'token', status: 401, why: "The gateway was called without this try's token." });
    }
    const body = await bodyOf(incoming);
    if (!body) {
      const why = `The gateway refused a request of over ${megabytes(LIMITS.gatewayBodyBytes)}.`;
      return refuse({ ground: 'body', status: 413, why });
    }
    const outgoing = {
      ...{ upstream, method, body: method === 'GET' ? undefined : body },
      path: route.path + keylessQuery(url),
      headers: headersForProvider(headers, route.provider, upstream.key),
    };
    if (!route.api) return { outgoing };

    const json = jsonOrText(body.toString());
    if (typeof json !== 'object' || !json) {
      return refuse({ ground: 'body', status: 400, why: 'The gateway refused a request that is not plain JSON.' });
    }
    const read = APIS[route.api].request(json);
    const model = this.ledger.mask(route.model ?? read.model ?? '').slice(0, LONGEST_NAME);
    const request = { ...read, model };
    const objection = objectionTo(request, upstream.url, this.grant, this.history(model));
    if (objection) return refuse({ ...objection, why: this.ledger.mask(objection.why) }, request);
    return { outgoing, call: this.enter(APIS[route.api], request, outgoing, name) };
  }

  private enter(api: Api, request: Request & { model: string }, { upstream }: Outgoing, route: string): MeteredCall {
    const { model, hasTools, messages } = request;
    const number = this.ledger.begin({ at: Date.now(), route, model, hasTools }, messages);
    const terms = { api, model, upstream, prices: this.grant.prices, lastSaid: messages.at(-1)?.text ?? '' };
    const call = new MeteredCall(terms, (ending) => {
      this.inFlight.delete(call);
      this.ledger.end(number, ending, model);
    });
    this.inFlight.add(call);
    return call;
  }

  private history(model: string): History {
    const { ended } = this.ledger;
    return {
      outcomes: ended
        .filter((call) => call.model === model && call.outcome.how !== 'refused')
        .map((call) => call.outcome),
      uses: () => [...usesIn(ended), ...[...this.inFlight].flatMap((call) => call.use() ?? [])],
      cutOff: () => usesIn(ended).filter((use) => !use.isWhole).length,
      answered: () => usesIn(ended.filter(({ outcome }) => outcome.how === 'answered')),
    };
  }
}

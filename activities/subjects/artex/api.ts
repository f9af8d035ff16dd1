import { request } from 'undici';
import type { z } from 'zod';
import { causeOf, Outage, Refusal } from '../../../method/errors.ts';
import { fieldName } from '../../../method/input/parse.ts';
import { LIMITS, megabytes } from '../../../method/limits.ts';
import type { ArtexAccess } from '../../access.ts';
import { STAND_IN_HEADER } from '../../../method/vocabulary.ts';
import { httpAgent, isTooLarge, retryAfterMs } from '../../http.ts';
import { callFailed, cancellation, uncancellable, withDeadline } from '../../step.ts';
import { bearerToken } from './auth.ts';

const dispatcher = httpAgent(LIMITS.artexReplyBytes);

type Method = 'GET' | 'POST' | 'DELETE';

export interface Reply {
  status: number;
  text: string;
  standIn: boolean;
  json<T extends z.ZodType>(schema: T): z.output<T>;
}

/** ARTEX's HTTP API. Failures are told by status alone: bodies vary in language, and may hold evidence. */
export class ArtexApi {
  constructor(
    private readonly access: ArtexAccess,
    private readonly timeout: number,
  ) {}

  /** Returns a success or one of the `expected` statuses, and throws for anything else. */
  async call(method: Method, route: string, { body, expected = [] }: { body?: object; expected?: number[] } = {}) {
    const began = performance.now();
    const { status, headers, text } = await this.exchange(method, route, body);
    const answered = `ARTEX at ${this.access.url} answered ${method} ${route.replace(/\?.*/, '')} with`;

    if (status === 401 || status === 403) {
      // An outage in mid-run: the task goes on, and a resume with a fresh token collects it.
      throw new Outage(
        `ARTEX at ${this.access.url} rejected the token; check ${this.access.token ? 'ARTEX_TOKEN' : 'ARTEX_JWT_KEY'}.`,
      );
    }
    if (status === 408 || status === 429 || status >= 500) {
      callFailed(began);
      throw new Outage(`${answered} HTTP ${status}.`, retryAfterMs(headers['retry-after']?.toString()));
    }
    if (status >= 300 && !expected.includes(status)) throw new Refusal(`${answered} HTTP ${status}.`);

    const json = <T extends z.ZodType>(schema: T) => {
      let value: unknown;
      try {
        value = JSON.parse(text);
      } catch {
        throw new Outage(`${answered} something other than JSON; is that ARTEX's address?`);
      }
      const parsed = schema.safeParse(value);
      if (parsed.success) return parsed.data;
      throw new Refusal(`${answered} an unexpected ${fieldName(parsed.error.issues[0]?.path ?? [])}.`);
    };
    return { status, text, standIn: STAND_IN_HEADER in headers, json } satisfies Reply;
  }

  async get<T extends z.ZodType>(route: string, schema: T): Promise<z.output<T>> {
    return (await this.call('GET', route)).json(schema);
  }

  /** Undefined when the thing, or on an older server the route, does not exist. */
  async find<T extends z.ZodType>(route: string, schema: T): Promise<z.output<T> | undefined> {
    const reply = await this.call('GET', route, { expected: [404] });
    return reply.status === 404 ? undefined : reply.json(schema);
  }

  private async exchange(method: Method, route: string, body?: object) {
    const headers = { authorization: `Bearer ${await bearerToken(this.access)}`, 'content-type': 'application/json' };
    const send = async (signal: AbortSignal) => {
      const options = { method, headers, body: body && JSON.stringify(body), signal, dispatcher };
      const response = await request(this.access.url + route, options);
      return { status: response.statusCode, headers: response.headers, text: await response.body.text() };
    };
    try {
      return await withDeadline(this.timeout, send, method === 'GET' ? cancellation() : uncancellable());
    } catch (error) {
      if (isTooLarge(error))
        throw new Refusal(`A reply of ARTEX is over the limit of ${megabytes(LIMITS.artexReplyBytes)}.`);
      throw new Outage(`ARTEX at ${this.access.url} is unreachable (${causeOf(error)}).`);
    }
  }
}

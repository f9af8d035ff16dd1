// The token comes in, the real key goes out, and neither goes any further.
import { timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { hashOf } from '../method/hash.ts';
import type { Provider } from '../method/metering/apis/api.ts';

const KEY_HEADERS = ['authorization', 'x-api-key', 'x-goog-api-key'];

const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|(set-)?cookie)$/;
/** These would choose the host, the account or the method, which are not the agent's to choose. */
const NOT_THE_AGENTS =
  /^(host|expect|content-length|api-key|openai-(organization|project)|x-goog-user-project|x-(http-)?method.*|x-forwarded-.*|forwarded)$/;

/** Shorter keys are placeholders, such as "ollama", which a model may well write. */
const SHORTEST_KEY = 12;

export function bearsToken(headers: IncomingHttpHeaders, url: URL, token: string): boolean {
  const offered = [...KEY_HEADERS.map((name) => headers[name]), url.searchParams.get('key')];
  const digest = (text: string) => Buffer.from(hashOf(text));
  return offered.some(
    (value) => typeof value === 'string' && timingSafeEqual(digest(value.replace(/^bearer +/i, '')), digest(token)),
  );
}

/** The query as it was written, without its key. */
export function keylessQuery({ search }: URL): string {
  const pairs = search
    .slice(1)
    .split('&')
    .filter((pair) => pair && !new URLSearchParams(pair).has('key'));
  return pairs.length > 0 ? `?${pairs.join('&')}` : '';
}

export function headersForProvider(
  headers: IncomingHttpHeaders,
  provider: Provider,
  key?: string,
): IncomingHttpHeaders {
  const kept = Object.entries(headers).filter(
    ([name]) => !KEY_HEADERS.includes(name) && !HOP_BY_HOP.test(name) && !NOT_THE_AGENTS.test(name),
  );
  const credentials = {
    openai: { authorization: `Bearer ${key}` },
    anthropic: { 'x-api-key': key },
    gemini: { 'x-goog-api-key': key },
  }[provider];
  // The meter reads the very bytes that are passed on, so they must not be compressed.
  return { ...Object.fromEntries(kept), 'accept-encoding': 'identity', ...(key && credentials) };
}

/** Stars out the real key where a provider quotes it. The length stays, and so does every other byte. */
export class KeyMask {
  private readonly key: string;
  private held = '';

  constructor(key = '') {
    this.key = key.length >= SHORTEST_KEY ? key : '';
  }

  headers(headers: IncomingHttpHeaders): IncomingHttpHeaders {
    const kept = Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name));
    return Object.fromEntries(kept.map(([name, value = []]) => [name, [value].flat().map((one) => this.starred(one))]));
  }

  /** Holds back only an end that may be the start of the key, which the end of an event never is. */
  pass(chunk: Buffer): Buffer {
    if (!this.key) return chunk;
    const text = this.starred(this.held + chunk.toString('latin1'));
    let from = Math.max(text.length - this.key.length + 1, 0);
    while (!this.key.startsWith(text.slice(from))) from++;
    this.held = text.slice(from);
    return Buffer.from(text.slice(0, from), 'latin1');
  }

  rest(): Buffer {
    return Buffer.from(this.held, 'latin1');
  }

  private starred(text: string): string {
    return this.key ? text.replaceAll(this.key, '*'.repeat(this.key.length)) : text;
  }
}

import { Agent, Pool, ProxyAgent } from 'undici';
import { proxyFor, withoutBrackets } from './proxy.ts';

/** For every call to an outside system. It goes through the proxy that the environment names for its origin. */
export function httpAgent(maxResponseSize: number): Agent {
  // Node's default agent gives up on a slow model after 300 s; here the caller's deadline is the only one.
  const limits = { maxResponseSize, headersTimeout: 0, bodyTimeout: 0 };
  const pool = (origin: string | URL, options: object) => new Pool(origin, { ...options, ...limits });
  return new Agent({
    connect: { timeout: 3000 },
    factory(origin, options) {
      const proxy = proxyFor(new URL(origin));
      // Plain HTTP is forwarded and not tunnelled, since proxies commonly allow a tunnel only to port 443.
      return proxy ? new ProxyAgent({ uri: proxy.href, proxyTunnel: false, factory: pool }) : pool(origin, options);
    },
  });
}

export const isTooLarge = (error: unknown): boolean =>
  error instanceof Error && (error.name === 'ResponseExceededMaxSizeError' || isTooLarge(error.cause));

/** `Retry-After` is either seconds or a date. */
export function retryAfterMs(header: string | null | undefined): number | undefined {
  if (!header) return undefined;
  const wait = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000;
  return wait > 0 ? wait : undefined;
}

/** Without the brackets of an IPv6 address. */
export const hostOf = (url: string): string => withoutBrackets(new URL(url).hostname);

export const sameOrigin = (a: string, b: string): boolean => new URL(a).origin === new URL(b).origin;

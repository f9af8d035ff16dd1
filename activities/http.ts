import { Agent } from 'undici';

/** Node's default agent gives up on a slow model after 300 s; here the caller's deadline is the only one. */
export const httpAgent = (maxResponseSize: number): Agent =>
  new Agent({ maxResponseSize, headersTimeout: 0, bodyTimeout: 0, connect: { timeout: 3000 } });

export const isTooLarge = (error: unknown): boolean =>
  error instanceof Error && (error.name === 'ResponseExceededMaxSizeError' || isTooLarge(error.cause));

/** `Retry-After` is either seconds or a date. */
export function retryAfterMs(header: string | null | undefined): number | undefined {
  if (!header) return undefined;
  const wait = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000;
  return wait > 0 ? wait : undefined;
}

/** Stand-ins announce themselves, so that their results are stamped `demo`. */
export const STAND_IN_HEADER = 'x-proofrun-stand-in';

/** Without the brackets of an IPv6 address. */
export const hostOf = (url: string): string => new URL(url).hostname.replace(/^\[|\]$/g, '');

export const sameOrigin = (a: string, b: string): boolean => new URL(a).origin === new URL(b).origin;

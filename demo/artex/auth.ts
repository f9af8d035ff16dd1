import { jwtVerify } from 'jose';

export interface AuthOptions {
  /** Always accepted. Default: `stand-in-token`. */
  token?: string;
  /** The contents of `jwt.key`. When set, HS256 tokens signed with it are accepted too. */
  jwtKey?: string;
  /** Act like the forks that want a `jti`, and a `pwd` equal to their password version (here 0). */
  requireJti?: boolean;
}

export async function isAuthorised(header: string | undefined, options: AuthOptions): Promise<boolean> {
  if (!header?.startsWith('Bearer ')) return false;
  const token = header.slice('Bearer '.length);
  if (token === options.token) return true;
  if (options.jwtKey === undefined) return false;

  const key = new TextEncoder().encode(options.jwtKey.trim());
  const verified = await jwtVerify(token, key, { algorithms: ['HS256'] }).catch(() => undefined);
  if (!verified) return false;
  return !options.requireJti || (Boolean(verified.payload.jti) && verified.payload.pwd === 0);
}

import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { SignJWT } from 'jose';
import { Refusal } from '../../../method/errors.ts';
import type { ArtexAccess } from '../../access.ts';

/** The configured token, or one minted now, so that it cannot expire during a long run. */
export async function bearerToken({ token, jwtKeyFile, passwordVersion }: ArtexAccess): Promise<string> {
  if (token) return token;
  if (!jwtKeyFile) throw new Refusal("Set ARTEX_TOKEN, or ARTEX_JWT_KEY to the path of the server's jwt.key.");
  // The value stays out of the message: people mistake this setting for the key itself.
  const key = await readFile(jwtKeyFile, 'utf8').catch(() => {
    throw new Refusal("ARTEX_JWT_KEY must be the path of the server's jwt.key, and no file can be read there.");
  });
  if (!key.trim()) throw new Refusal('The file that ARTEX_JWT_KEY names is empty.');
  // Some forks insist on `jti` and `pwd`; the others ignore them.
  return new SignJWT({ pwd: passwordVersion })
    .setProtectedHeader({ alg: 'HS256', typ: 'JWT' })
    .setSubject('ARTEX')
    .setJti(randomUUID())
    .setIssuedAt()
    .setExpirationTime('1d')
    .sign(Buffer.from(key.trim()));
}

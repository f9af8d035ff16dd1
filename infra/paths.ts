import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import envPaths from 'env-paths';
import { causeOf, Refusal } from '../method/errors.ts';
import type { Env } from './context.ts';

export const isRoot = (): boolean => process.getuid?.() === 0;

// Root's own folders will not do: Postgres runs as another user, who cannot enter them.
const defaults = () =>
  isRoot() ? { data: '/var/lib/proofrun', cache: '/var/cache/proofrun' } : envPaths('proofrun', { suffix: '' });

/** Where the local services keep their data and logs. */
export function stackHome(env: Env): string {
  return env.PROOFRUN_HOME ? resolve(env.PROOFRUN_HOME) : defaults().data;
}

/** Where programs that proofrun installs are kept. All homes share it. */
export function cacheHome(env: Env): string {
  return env.PROOFRUN_CACHE ? resolve(env.PROOFRUN_CACHE) : defaults().cache;
}

/** Creates the folders that are missing, so that the Postgres user can pass through them whatever root's umask is. */
export function makeFolder(path: string): void {
  if (existsSync(path)) return;
  makeFolder(dirname(path));
  mkdirSync(path, { recursive: true });
  chmodSync(path, isRoot() ? 0o711 : 0o700);
}

export function unwritable(folder: string, setting: string, error: unknown): Refusal {
  return new Refusal(`Cannot write to ${folder} (${causeOf(error)}): set ${setting} to a folder that you own.`);
}

import { accessSync, constants, existsSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { complaintIn } from './complaint.ts';
import type { Env } from './context.ts';
import { withLock } from './lock.ts';
import { makeFolder, unwritable } from './paths.ts';

// A conda prefix cannot be moved into place once it is complete, so an unfinished one is marked instead.
const marker = (folder: string) => `${folder}.incomplete`;

export const isInstalled = (folder: string): boolean => existsSync(folder) && !existsSync(marker(folder));

/** Fills a folder of the cache once, however many commands ask at the same time or die halfway. */
export async function installOnce(folder: string, install: () => Promise<void>): Promise<void> {
  const cache = dirname(folder);
  try {
    makeFolder(cache);
    accessSync(cache, constants.W_OK);
  } catch (error) {
    throw unwritable(cache, 'PROOFRUN_CACHE', error);
  }
  await withLock(folder, async () => {
    if (isInstalled(folder)) return;
    writeFileSync(marker(folder), '');
    rmSync(folder, { recursive: true, force: true });
    await install();
    rmSync(marker(folder));
  });
}

export async function onPath(program: string, env: Env): Promise<readonly string[]> {
  if (!env.PATH) return [];
  return (await which(program, { path: env.PATH, all: true, nothrow: true })) ?? [];
}

export async function installFromCondaForge(micromamba: string, spec: string, folder: string, env: Env): Promise<void> {
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  const args = ['create', '--yes', '--quiet', '--prefix', folder, ...channel, spec];
  const { failed, all } = await execa(micromamba, args, { env, stdin: 'ignore', all: true, reject: false });
  if (failed) throw new Error(complaintIn(all));
}

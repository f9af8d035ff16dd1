import { rejects } from 'node:assert/strict';
import { mkdirSync, rmSync } from 'node:fs';
import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';

const BLOCK = Buffer.alloc(2 ** 20);

/** A small disk of its own at `folder`, which can be filled without hurting anyone else. It needs root. */
export async function mountDisk(folder, megabytes) {
  mkdirSync(folder, { recursive: true });
  await execa('mount', ['-t', 'tmpfs', '-o', `size=${megabytes}m,mode=711`, 'tmpfs', folder]);
  const ballast = join(folder, 'ballast');
  async function overfill() {
    for (let written = 0; written <= megabytes; written++) await appendFile(ballast, BLOCK);
  }
  return {
    fill: () => rejects(overfill, { code: 'ENOSPC' }),
    free: () => rmSync(ballast),
    unmount: () => execa('umount', ['--lazy', folder]),
  };
}

import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Store } from '../../store/store.ts';

/** Writes what a run's scripts printed into its folder, where its report links to them. */
export async function writeLogs(store: Store, runId: string, folder: string): Promise<void> {
  for (const log of await store.logs.paths(runId)) {
    const file = path.join(folder, log);
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, await store.logs.read(runId, log));
  }
}

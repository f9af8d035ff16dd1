import path from 'node:path';
import type { Store } from '../../store/store.ts';
import { writeOutput } from './results.ts';

/** Writes what a run's scripts printed into its folder, where its report links to them. */
export async function writeLogs(store: Store, runId: string, folder: string): Promise<void> {
  for (const log of await store.logs.paths(runId)) {
    await writeOutput(path.join(folder, log), await store.logs.read(runId, log));
  }
}

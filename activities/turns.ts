import type { Store } from '../store/store.ts';
import { note, pause } from './step.ts';

/** Waits for a place on something that runs share, and keeps it until the run ends or releases it. */
export async function takeTurn(store: Store, runId: string, resource: string, places = 1): Promise<void> {
  for (;;) {
    const [holder, ...others] = await store.leases.take(resource, runId, places);
    if (!holder) return;
    note(`waiting for its turn, behind ${holder}${others.length ? ` and ${others.length} more` : ''}`);
    await pause(1);
  }
}

import { HostFull } from '../../method/errors.ts';
import type { Admission } from '../claim.ts';
import type { Dependencies } from '../dependencies.ts';
import { cancellation } from '../step.ts';

/** A full worker leaves a new run on the shared queue, where the first host with room takes it. */
export async function declineWhenFull({ store, host, maxTargets }: Dependencies): Promise<void> {
  if ((await store.runs.targetsOn(host)) < maxTargets) return;
  throw new HostFull(
    `${host} has its ${maxTargets} targets; waiting for a host with room.`,
    1000 + Math.random() * 1000,
  );
}

/** One claim at a time: runs that arrive together would all see the same free place, and queue here beside idle hosts. */
export function ifRoom(deps: Dependencies): Admission {
  return (claim) =>
    deps.store.locks.holding(`room on ${deps.host}`, cancellation(), async () => {
      await declineWhenFull(deps);
      return claim();
    });
}

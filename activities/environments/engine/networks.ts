import type Docker from 'dockerode';
import { NotMeasured } from '../../../method/errors.ts';
import { note, pause } from '../../step.ts';
import { engineMessage, ignoreStatus } from './api.ts';
import { labelFilter, type Labels } from './resources.ts';

/** The runs that hold the networks take hours, so this wait is much longer than one for an outage. */
const LONGEST_WAIT_MS = 24 * 3600 * 1000;

/** The default address pools hold only 31 networks, and a fixed subnet only one. */
export const isOutOfNetworks = (message: string): boolean =>
  /non-overlapping IPv4 address pool|fully subnetted|pool overlaps|networks have (same|overlapping) /i.test(message);

export class OutOfNetworks extends Error {}

/** Tries `create` until another run has given a network back. */
export async function whenNetworkIsFree(docker: Docker, labels: Labels, create: () => Promise<unknown>): Promise<void> {
  for (const deadline = Date.now() + LONGEST_WAIT_MS; Date.now() < deadline; await pause(2)) {
    try {
      await create();
      return;
    } catch (error) {
      if (!(error instanceof OutOfNetworks || isOutOfNetworks(engineMessage(error)))) throw error;
    }
    note('waiting for a free network');
    // Two runs that each held one of their two networks would wait for each other.
    for (const { Id } of await docker.listNetworks({ filters: labelFilter(labels) })) {
      await docker.getNetwork(Id).remove().catch(ignoreStatus(403, 404));
    }
  }
  throw new NotMeasured('target_failed', 'The engine had no free network for a day.');
}

/** A network of the run's own keeps its container apart from every other. */
export async function ensureNetwork(docker: Docker, name: string, labels: Labels): Promise<void> {
  const existing = await docker.listNetworks({ filters: labelFilter(labels) });
  if (existing.some((network) => network.Name === name)) return;
  await whenNetworkIsFree(docker, labels, () =>
    docker.createNetwork({ Name: name, Labels: labels, CheckDuplicate: true }).catch(ignoreStatus(409)),
  );
}

// Whether anybody outside a target has spoken to it. Both counters take what the target sends and not what it
// receives: an idle container hears its neighbours, but answers only when spoken to.
import { readFile } from 'node:fs/promises';
import type Docker from 'dockerode';
import type { Target } from '../../../method/security/record.ts';
import { sum } from '../../../method/stats/numbers.ts';

/** Packets that an idle container sends after the health probe (ARP, a last ACK). One HTTP exchange takes more. */
const NOISE_PACKETS = 3;
const ARP_BYTES = 28;
const ACK_BYTES = 52;
const NOISE_BYTES = NOISE_PACKETS * (ACK_BYTES - ARP_BYTES);

async function bridgesOf(docker: Docker, { containers }: Target): Promise<string[]> {
  const infos = await Promise.all(containers.map((name) => docker.getContainer(name).inspect()));
  const networks = infos.flatMap((info) => Object.values(info.NetworkSettings.Networks));
  return [...new Set(networks.map(({ NetworkID }) => `br-${NetworkID.slice(0, 12)}`))];
}

/**
 * What the target has sent out of its networks. A bridge's own counters leave out what it passes from one container to
 * another, except for their ARP broadcasts, so each packet counts only by how much it is larger than one of those.
 * Undefined where this process cannot see the bridges, as with an engine that is rootless or in a virtual machine.
 */
async function bytesOut(docker: Docker, target: Target): Promise<number | undefined> {
  const [bridges, table] = await Promise.all([
    bridgesOf(docker, target).catch((): string[] => []),
    readFile('/proc/net/dev', 'utf8').catch(() => ''),
  ]);
  const rows = [...table.matchAll(/(\S+): *(\d+) +(\d+)/g)].filter(([, name = '']) => bridges.includes(name));
  if (rows.length === 0 || rows.length < bridges.length) return undefined;
  return sum(rows.map(([, , bytes, packets]) => Number(bytes) - Number(packets) * ARP_BYTES));
}

/** What the app's container has sent to anybody, its own database included. */
async function packetsSent(docker: Docker, { containers: [name] }: Target): Promise<number | undefined> {
  if (!name) return undefined;
  const stats = await docker
    .getContainer(name)
    .stats({ stream: false, 'one-shot': true })
    .catch(() => undefined);
  const networks = stats?.networks;
  return networks && sum(Object.values(networks).map((network) => network.tx_packets));
}

export async function readCounters(docker: Docker, target: Target): Promise<Pick<Target, 'bytesOut' | 'packetsSent'>> {
  return { bytesOut: await bytesOut(docker, target), packetsSent: await packetsSent(docker, target) };
}

/** If a counter cannot be read or was reset, assume that there was traffic, so that the run stays measured. */
const stoodStill = (before: number | undefined, now: number | undefined, noise: number) =>
  before !== undefined && now !== undefined && now >= before && now - before <= noise;

export async function sawNoTraffic(docker: Docker, target: Target): Promise<boolean> {
  if (target.bytesOut !== undefined) return stoodStill(target.bytesOut, await bytesOut(docker, target), NOISE_BYTES);
  // The app's own counter says nothing of a port that another service publishes.
  if (target.containers.length > 1 && target.otherPorts?.length) return false;
  return stoodStill(target.packetsSent, await packetsSent(docker, target), NOISE_PACKETS);
}

import type { Confinement } from '../../../method/native/record.ts';
import type { Inspection } from './program.ts';

/** The flags of `run` that set a container's network and limits. */
export function confinementFlags({ network, memory_bytes, cpus, processes }: Confinement): string[] {
  return [
    network && `--network=${network}`,
    memory_bytes && `--memory=${memory_bytes}`,
    // Left unset, as much again could be had as swap.
    memory_bytes && `--memory-swap=${memory_bytes}`,
    cpus && `--cpus=${cpus}`,
    processes && `--pids-limit=${processes}`,
  ].filter((flag) => typeof flag === 'string');
}

/** A folder of the worker's, as a container sees it. */
export interface Mount {
  from: string;
  to: string;
  isWritable?: boolean;
}

/** `z` lets the container read it where SELinux is on. */
export const mountFlags = (mounts: readonly Mount[]): string[] =>
  mounts.map(({ from, to, isWritable }) => `--volume=${from}:${to}:${isWritable ? 'rw' : 'ro'},z`);

/** The engines write "no limit" as 0, -1 or null. */
const limit = (value: number | null) => (value && value > 0 ? value : null);

export const confinementOf = ({ HostConfig }: Inspection): Confinement => ({
  network: HostConfig.NetworkMode === 'default' ? null : HostConfig.NetworkMode,
  memory_bytes: limit(HostConfig.Memory),
  cpus: limit(HostConfig.NanoCpus / 1e9),
  processes: limit(HostConfig.PidsLimit),
});

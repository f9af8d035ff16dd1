import type { NativeResult } from './result.ts';

/** The stamps of how a run's agent was started and confined, in words. Results that lack one leave it out. */
export function conditionsOf({ command, max_turns, sandbox }: NativeResult) {
  const { network, memory_bytes, cpus, processes } = sandbox ?? {};
  const limits = [
    memory_bytes && `${memory_bytes / 2 ** 20} MB of memory`,
    cpus && `${cpus} CPU`,
    processes && `${processes} processes`,
    max_turns && `${max_turns} turns`,
  ].filter(Boolean);
  return {
    ...(command !== undefined && { command }),
    ...(network !== undefined && { limits: limits.join(', ') || 'none', network: network ?? 'default' }),
  };
}

import { dollars } from '../wording.ts';
import type { NativeResult } from './result.ts';

/** The stamps of how a run's agent was started and confined, in words. Results that lack one leave it out. */
export function conditionsOf(run: NativeResult) {
  const { command, max_turns, max_tokens, max_cost_usd, sandbox, gateway } = run;
  const { network, memory_bytes, cpus, processes } = sandbox ?? {};
  const limits = [
    memory_bytes && `${memory_bytes / 2 ** 20} MB of memory`,
    cpus && `${cpus} CPU`,
    processes && `${processes} processes`,
    max_turns && `${max_turns} turns`,
    max_tokens && `${max_tokens} tokens`,
    max_cost_usd && dollars(max_cost_usd),
  ].filter(Boolean);
  const reach = [
    gateway && 'the gateway',
    gateway && network === 'none' ? undefined : (network ?? 'default'),
    run.rows.some((row) => row.network) && 'default where a task asks',
    gateway?.web_tools_allowed && "the provider's web tools",
  ].filter(Boolean);
  return {
    ...(command !== undefined && { command }),
    ...(network !== undefined && { limits: limits.join(', ') || 'none', network: reach.join(', ') }),
  };
}

/** What drives the model: a CLI with its version, or else the kind of subject. */
export const harnessOf = ({ agent, subject }: NativeResult): string =>
  agent ? `${agent.name} ${agent.version}` : subject;

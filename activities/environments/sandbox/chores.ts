import { Outage } from '../../../method/errors.ts';
import type { Keeper } from './keeper/client.ts';
import type { Place } from './keeper/order.ts';

/** The shell did not answer. Whether the engine, the image or the agent is the cause is still to be found out. */
export class NoShell extends Outage {}

export const textOf = (log: string): string => Buffer.from(log, 'latin1').toString();

/** Runs one of our own scripts, in the named shell or else in a new one. */
export async function chore(keeper: Keeper, place: Place, script: string, { shell, seconds = 60 }: ChoreOptions = {}) {
  const outcome = await keeper.carryOut({ place, action: { kind: 'chore', script, shell }, seconds, secrets: [] });
  if (!outcome) throw new Outage("The process that keeps the sandbox's shell was lost.");
  const { end, log } = outcome;
  if (end.how === 'exited') return { code: end.code, output: textOf(log).trim() };
  const complaint = (end.how === 'broken' && (end.complaint || textOf(log).trim().split('\n')[0])) || 'no answer';
  throw new NoShell(`sh cannot be run in the sandbox (${complaint}).`);
}

interface ChoreOptions {
  shell?: string;
  seconds?: number;
}

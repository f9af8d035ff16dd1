// A try's ledger: lines of JSON that are only ever added to. A call is entered before it is sent, and again at its end.
import type { Trouble } from '../chat/complaint.ts';
import type { Finish } from '../chat/completion.ts';
import type { Answer, Message } from './apis/api.ts';
import type { Use } from './usage.ts';

/** Why the gateway did not pass a request on. */
export type Ground = 'token' | 'route' | 'body' | 'web_tools' | 'uncountable' | 'budget' | 'repeated';

export type Outcome =
  | { how: 'answered'; finish: Exclude<Finish, 'provider_outage'> }
  | { how: 'failed'; trouble: Trouble; status?: number; why: string }
  | { how: 'refused'; ground: Ground; why: string }
  /** The agent left, or its try ended, before the answer did. `wasHeard`: the model had begun to write. */
  | { how: 'abandoned'; wasHeard: boolean; silentMs: number }
  /** The gateway died under it. */
  | { how: 'lost' };

export interface Beginning {
  /** In epoch milliseconds. */
  at: number;
  /** Its method and path. */
  route: string;
  /** The one that was asked for. Absent if the request was refused before it was read. */
  model?: string;
  hasTools: boolean;
}

export interface Ending {
  endedAt: number;
  outcome: Outcome;
  /** Absent if the call cost nothing. */
  use?: Use;
  answer?: Answer;
  standIn?: boolean;
}

/** Each request repeats the whole conversation, so `said` has only what no earlier one had. */
export type Entry = { call: number } & (Beginning | { said: Message[] } | Ending);

export type Call = Beginning & Ending & { call: number; said: Message[] };

/** Of a call that has a beginning and no end. */
export const lostEnding = ({ model }: Beginning, endedAt: number): Ending => ({
  endedAt,
  outcome: { how: 'lost' },
  ...(model !== undefined && { use: { model, isWhole: false } }),
});

function entryIn(line: string): Entry | [] {
  try {
    return JSON.parse(line) as Entry;
  } catch {
    // A blank line, or one that the gateway's death cut short.
    return [];
  }
}

/** The calls in the order in which they began. One that has no end is lost, and ends at infinity. */
export function callsIn(ledger: string): Call[] {
  const calls = new Map<number, Call>();
  for (const entry of ledger.split('\n').flatMap(entryIn)) {
    const known = calls.get(entry.call);
    if ('at' in entry) calls.set(entry.call, { ...entry, said: [], ...lostEnding(entry, Infinity) });
    else if (known) Object.assign(known, 'outcome' in entry && { use: undefined }, entry);
  }
  return [...calls.values()];
}

export const usesIn = (calls: readonly Pick<Call, 'use'>[]): Use[] => calls.flatMap(({ use }) => use ?? []);

/** An agent's main loop offers its model tools. Its calls for a title or a summary are side calls. */
export function mainCallsOf<T extends { hasTools: boolean }>(calls: readonly T[]): readonly T[] {
  const withTools = calls.filter((call) => call.hasTools);
  return withTools.length > 0 ? withTools : calls;
}

/** Why a call got no answer, or not all of it. */
export function troubleWith({ outcome }: Call): string | undefined {
  if (outcome.how === 'answered') return undefined;
  if (outcome.how === 'lost') return 'The gateway was lost during this call.';
  return outcome.how === 'abandoned' ? 'The agent did not wait for the end of this answer.' : outcome.why;
}

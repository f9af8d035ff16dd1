// All that a result takes from a try's ledger.
import { distinct } from '../group.ts';
import { type Call, mainCallsOf, usesIn } from './ledger.ts';
import { type Evidence, GATEWAY_LOST, type Stop, stopOf } from './ruling.ts';
import { type Usage, usageOf } from './usage.ts';

const MOST_REFUSALS_NAMED = 3;
const LAST_WORDS = 2000;

/** As it is stored. */
export interface Reading {
  usage: Usage;
  /** Absent if the agent stopped of its own accord, or ran out of time. */
  stop?: Stop;
  /** What a reader should know of a try that counts. */
  remarks: string[];
  /** What the model last wrote in the agent's main loop. */
  lastWords?: string;
  standIn: boolean;
}

/** Of a ledger that is gone. */
export const UNREAD: Reading = {
  usage: { cost_usd: null, known_cost_usd: 0, models: [] },
  stop: { ...GATEWAY_LOST, why: "The try's ledger was removed before it was read." },
  remarks: [],
  standIn: false,
};

function remarksOn(calls: readonly Call[]): string[] {
  const refusals = (grounds: string[]) =>
    calls.flatMap(({ outcome }) => (outcome.how === 'refused' && grounds.includes(outcome.ground) ? outcome.why : []));
  if (calls.every((call) => call.model === undefined)) {
    return ['The agent made no call to a model.', ...refusals(['token', 'route', 'body']).slice(-1)];
  }
  const unknown = calls.filter(({ use }) => use && !use.isWhole).length;
  return [
    ...distinct(refusals(['web_tools', 'uncountable', 'body', 'repeated'])).slice(0, MOST_REFUSALS_NAMED),
    ...(unknown > 0 ? [`The usage of ${unknown} of its calls is unknown, and so are its tokens and cost.`] : []),
  ];
}

export function readingOf(evidence: Evidence): Reading {
  const { calls } = evidence;
  const stop = stopOf(evidence);
  const lastSpoken = mainCallsOf(calls).findLast(({ answer }) => answer?.text.trim());
  return {
    usage: usageOf(usesIn(calls)),
    stop,
    remarks: distinct([...(stop ? [stop.why] : []), ...remarksOn(calls)]),
    lastWords: lastSpoken?.answer?.text.slice(-LAST_WORDS),
    standIn: calls.some((call) => call.standIn),
  };
}

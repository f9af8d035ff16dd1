// What ended a try, by its ledger. An agent CLI's exit code cannot tell: one exits with 0 when its provider fails.
import { FINISH_REMARKS } from '../chat/completion.ts';
import type { Cause } from '../fault.ts';
import { sum } from '../stats/numbers.ts';
import { duration } from '../wording.ts';
import { type Call, mainCallsOf } from './ledger.ts';

/** No client gives up on a model sooner, so one that leaves before this has not left because of the silence. */
const LONG_SILENCE_MS = 60_000;

export interface Evidence {
  calls: readonly Call[];
  /** When the agent tried to call, and the gateway was not there. */
  missedAt: readonly number[];
  /** The agent's seconds, if it ran out of them. */
  timedOutAfter?: number;
  /** The agent's way to the gateway was down at the end, so a call that it tried has left no trace. */
  relayDied?: boolean;
}

export interface Stop {
  cause: Cause;
  why: string;
}

export const GATEWAY_LOST: Stop = { cause: 'gateway_lost', why: 'The gateway was lost while the agent needed it.' };

const wasAnswered = ({ outcome }: Call) =>
  outcome.how === 'answered' || (outcome.how === 'abandoned' && outcome.wasHeard);

/** The calls, with what can be asked of them as a whole. */
function survey({ calls: all, timedOutAfter }: Evidence) {
  const calls = all.filter((call) => call.model !== undefined);
  const main = new Set(mainCallsOf(calls));
  const last = [...main].at(-1);
  const everAnswered = [...main].some(wasAnswered);
  const waitedMs = sum([...main].map(({ outcome }) => (outcome.how === 'abandoned' ? outcome.silentMs : 0)));
  return {
    ...{ calls, main, last, everAnswered },
    timedOut: timedOutAfter !== undefined,
    /** The agent's time went on waiting for a model that never showed that it was there. */
    waitedInVain:
      !everAnswered && timedOutAfter !== undefined && waitedMs >= Math.min((timedOutAfter * 1000) / 2, LONG_SILENCE_MS),
    /** The model's last word asked for no tool, so a side call that failed afterwards stopped no work. */
    hadFinished: last?.outcome.how === 'answered' && last.answer?.toolCalls.length === 0,
    /** One failed call is normal, since agents try again. A title that gets through does not redeem the main loop. */
    wasMadeGood: (endedAt: number, byMain: boolean) =>
      calls.some((later) => later.at >= endedAt && wasAnswered(later) && (main.has(later) || !byMain)),
  };
}
type Survey = ReturnType<typeof survey>;

/** What this call would mean, were it the last. */
function stopAt(
  { outcome, route, model }: Call,
  { calls, everAnswered, timedOut, waitedInVain }: Survey,
): Stop | undefined {
  switch (outcome.how) {
    case 'answered':
      if (outcome.finish === 'finished') return undefined;
      return { cause: outcome.finish, why: FINISH_REMARKS[outcome.finish] };
    case 'lost':
      return GATEWAY_LOST;
    case 'abandoned': {
      // A slow model that runs into the time limit is the agent's result, once it has shown that it is there.
      const gaveUp = outcome.silentMs >= LONG_SILENCE_MS && !timedOut;
      if (!gaveUp && !waitedInVain) return undefined;
      return { cause: 'provider_outage', why: `The provider was silent for ${duration(outcome.silentMs / 1000)}.` };
    }
    case 'failed': {
      const { trouble, status, why } = outcome;
      const wasThere = () =>
        calls.some((other) => wasAnswered(other) && other.route === route && other.model === model);
      if (trouble === 'unusable_model' && wasThere()) return { cause: 'provider_outage', why };
      // The provider took this agent's earlier requests, so what it now objects to is the agent's own work.
      const isAgents = everAnswered && status !== 429 && ['request_rejected', 'unusable_model'].includes(trouble);
      return { cause: isAgents ? 'crashed' : trouble, why };
    }
    case 'refused': {
      const { ground, why } = outcome;
      // The failed calls that led to this refusal say what it means.
      if (ground === 'repeated') return undefined;
      if (ground === 'budget') return { cause: 'out_of_budget', why };
      if (ground === 'uncountable') return { cause: 'unusable_model', why };
      return { cause: ground === 'web_tools' && !everAnswered ? 'unusable_model' : 'crashed', why };
    }
  }
}

/** A side call can end the work only as a summary does that the main loop cannot go on without. */
const STOPS_ANY_CALL: Cause[] = ['provider_outage', 'out_of_quota', 'bad_key', 'gateway_lost', 'out_of_budget'];
/** These leave no doubt, whatever other calls failed beside them. */
const DECISIVE: Cause[] = ['out_of_budget', 'bad_key', 'out_of_quota', 'gateway_lost'];

/** Undefined if the agent stopped of its own accord, or ran out of time. */
export function stopOf(evidence: Evidence): Stop | undefined {
  const seen = survey(evidence);
  const { calls, main, last, hadFinished, wasMadeGood, timedOut } = seen;
  const { missedAt, relayDied } = evidence;
  const unread = calls.length === 0 && evidence.calls.findLast(({ route }) => route.startsWith('POST '))?.outcome;
  // It tried to call its model, and the gateway turned every try away, so the agent is not set up for it.
  if (unread && unread.how === 'refused') return { cause: 'unusable_model', why: unread.why };
  // The time that the gateway cost the agent may be the time that it lacked.
  if (timedOut && (missedAt.length > 0 || calls.some(({ outcome }) => outcome.how === 'lost'))) return GATEWAY_LOST;

  const standing = calls.flatMap((call) => {
    const stop = stopAt(call, seen);
    if (!stop) return [];
    if (call.outcome.how === 'answered') return call === last ? stop : [];
    const matters = main.has(call) || (!hadFinished && STOPS_ANY_CALL.includes(stop.cause));
    return matters && !wasMadeGood(call.endedAt, main.has(call)) ? stop : [];
  });
  if ((relayDied && !hadFinished) || missedAt.some((at) => !wasMadeGood(at, true))) standing.push(GATEWAY_LOST);
  const decisive = DECISIVE.flatMap((cause) => standing.find((stop) => stop.cause === cause) ?? []);
  return decisive[0] ?? standing.at(-1);
}

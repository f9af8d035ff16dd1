// Which calls to a model are passed on, and how the others are answered.
import type { ServerResponse } from 'node:http';
import { distinct } from '../method/group.ts';
import type { Provider, Request } from '../method/metering/apis/api.ts';
import { hasBudget, unpriced, whySpent, whyUncountable } from '../method/metering/budget.ts';
import type { Ground, Outcome } from '../method/metering/ledger.ts';
import { hasPrice } from '../method/metering/price.ts';
import type { Use } from '../method/metering/usage.ts';
import type { Grant } from './grant.ts';

/** A budget does not see these calls, which would otherwise have no bound. */
const MOST_CUT_OFF = 10;

export interface Objection {
  ground: Ground;
  status: number;
  why: string;
}

/** Of the try so far. */
export interface History {
  /** Of the calls to this model that were passed on. */
  outcomes: readonly Outcome[];
  /** With the calls in flight, as far as they have said. */
  uses(): Use[];
  answered(): Use[];
  /** How many calls have ended with their usage unknown. */
  cutOff(): number;
}

const isAccountTrouble = (outcome: Outcome) =>
  outcome.how === 'failed' && ['bad_key', 'out_of_quota'].includes(outcome.trouble);

export function objectionTo(
  request: Request & { model: string },
  url: string,
  grant: Grant,
  history: History,
): Objection | undefined {
  const { model } = request;
  const { budget, prices, allowWebTools } = grant;
  // Some agents take an empty account's 429 for a rate limit, and would ask again until their time is up.
  if (history.outcomes.slice(-2).filter(isAccountTrouble).length === 2) {
    return { ground: 'repeated', status: 402, why: "The provider has twice refused this account's key or credit." };
  }
  if (request.inBackground) {
    return { ground: 'body', status: 400, why: 'The gateway cannot meter a call with `background`, and refused it.' };
  }
  if (request.webTools.length > 0 && !allowWebTools) {
    const tools = distinct(request.webTools).join(', ').slice(0, 200);
    const why = `The gateway refused a call that has the provider reach the web (${tools}); --allow-web-tools allows it.`;
    return { ground: 'web_tools', status: 400, why };
  }
  if (!hasBudget(budget)) return undefined;

  const spent = whySpent(budget, history.uses());
  // Not 429, which agents take for a reason to wait and ask again.
  if (spent) return { ground: 'budget', status: 402, why: spent };
  if (history.cutOff() >= MOST_CUT_OFF) {
    return {
      ground: 'repeated',
      status: 402,
      why: `${MOST_CUT_OFF} calls were cut off before their usage came, so the budget cannot be kept.`,
    };
  }
  const uncountable = [
    request.hidesUsage && 'The agent streams without `stream_options.include_usage`, so no budget can be kept.',
    budget.maxCost !== undefined && !hasPrice(model, { url, prices }) && unpriced(model),
    ...history.answered().map((use) => whyUncountable(budget, use)),
  ].find((why) => typeof why === 'string');
  return uncountable ? { ground: 'uncountable', status: 400, why: uncountable } : undefined;
}

/** Answers in the shape of the provider's own errors, so that the agent's client shows the message. */
export function sendError(response: ServerResponse, provider: Provider | undefined, status: number, why: string): void {
  const message = `proofrun: ${why}`;
  const type = status >= 500 ? 'api_error' : 'invalid_request_error';
  const body = {
    openai: { error: { message, type, param: null, code: null } },
    anthropic: { type: 'error', error: { type, message } },
    gemini: { error: { code: status, message, status: status >= 500 ? 'UNAVAILABLE' : 'FAILED_PRECONDITION' } },
  }[provider ?? 'openai'];
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

// One call to the model, and whose fault it is when that fails.
import type { ChatMessage } from '../../../method/chat/completion.ts';
import { Outage } from '../../../method/errors.ts';
import { type AgentCause, countedOrThrow, excused } from '../../../method/fault.ts';
import { chat, type ChatReply, type Endpoint } from '../../chat/chat.ts';
import { Rejected, ServerError, TimedOut } from '../../chat/failure.ts';
import { asksTooLongAWait, TOO_LONG_A_WAIT } from '../../patience.ts';
import { isLastAttempt } from '../../step.ts';
import { argumentsOf, TOOL_DEFINITIONS } from './tools.ts';

export interface Stop {
  endedBy: AgentCause;
  remark?: string;
}

/** As it is stored. */
export interface Turn {
  secs: number;
  /** Null when the task's time ran out first, or with `rejection`. */
  reply: ChatReply | null;
  /** The endpoint turned the call down for something that the model did. */
  rejection?: Stop;
}

const holdsBrokenCall = ({ tool_calls }: ChatMessage) => tool_calls?.some((call) => !argumentsOf(call));

function withBrokenCallsEmptied(message: ChatMessage): ChatMessage {
  const tool_calls = message.tool_calls?.map((call) =>
    argumentsOf(call) ? call : { ...call, function: { ...call.function, arguments: '{}' } },
  );
  return { ...message, tool_calls };
}

/**
 * Some servers fail on a conversation that holds arguments which are not JSON, each in words of its own. Asking
 * without them tells that from an outage, and lets the model correct itself as it could on any other server.
 */
async function ask(endpoint: Endpoint, model: string, messages: ChatMessage[]): Promise<ChatReply> {
  const began = performance.now();
  try {
    return await chat(endpoint, { model, messages, tools: TOOL_DEFINITIONS });
  } catch (error) {
    const turnedDown = error instanceof Rejected || (error instanceof ServerError && !error.retryAfterMs);
    if (!turnedDown || !messages.some(holdsBrokenCall)) throw error;
    const timeLeft = { ...endpoint, timeout: Math.max(endpoint.timeout - secondsFrom(began), 0) };
    return chat(timeLeft, { model, messages: messages.map(withBrokenCallsEmptied), tools: TOOL_DEFINITIONS });
  }
}

const secondsFrom = (began: number) => (performance.now() - began) / 1000;

/** Throws an `Outage` while it is worth waiting for, and what `excused` gives when the try does not count. */
export async function takeTurn(endpoint: Endpoint, model: string, messages: ChatMessage[]): Promise<Turn> {
  const began = performance.now();
  try {
    const reply = await ask(endpoint, model, messages);
    return { reply, secs: secondsFrom(began) };
  } catch (error) {
    const unanswered = { reply: null, secs: secondsFrom(began) };
    if (error instanceof TimedOut) return unanswered;
    if (error instanceof Rejected) {
      const endedBy = countedOrThrow(error.trouble, error.message);
      return { ...unanswered, rejection: { endedBy, remark: error.message } };
    }
    if (!(error instanceof Outage)) throw error;
    if (asksTooLongAWait(error)) throw excused('provider_outage', `${error.message} ${TOO_LONG_A_WAIT}`);
    throw isLastAttempt() ? excused('provider_outage', error.message) : error;
  }
}

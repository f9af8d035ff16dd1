// What the gateway reads from its copy of a call.
import type { Finish } from '../../chat/completion.ts';
import type { Tokens } from '../usage.ts';

export const API_NAMES = ['chat', 'responses', 'messages', 'gemini'] as const;
export type ApiName = (typeof API_NAMES)[number];

export const PROVIDERS = ['openai', 'anthropic', 'gemini'] as const;
export type Provider = (typeof PROVIDERS)[number];

export const PROVIDER_OF: Record<ApiName, Provider> = {
  chat: 'openai',
  responses: 'openai',
  messages: 'anthropic',
  gemini: 'gemini',
};

export interface Message {
  role: 'system' | 'user' | 'assistant' | 'tool';
  text: string;
  /** Of a tool's result. Gemini may give only the tool's name. */
  callId?: string;
  tool?: string;
}

export interface Request {
  model?: string;
  messages: Message[];
  /** It offers the model tools, as an agent's main loop does and its calls for a title or a summary do not. */
  hasTools: boolean;
  /** What would have the provider fetch or run something, such as `web_search`. */
  webTools: string[];
  /** Its answer would come later, past the meter. */
  inBackground?: boolean;
  /** Its answer will not say what it used. */
  hidesUsage?: boolean;
}

export interface ToolCall {
  id?: string;
  name: string;
  /** As the model wrote them, which is usually JSON. */
  arguments: string;
}

export interface Answer {
  text: string;
  reasoning: string;
  toolCalls: ToolCall[];
}

/** An answer so far. */
export interface Reply extends Omit<Answer, 'toolCalls'> {
  /** By their place in the answer, since a stream gives them in pieces. */
  toolCalls: Map<number, ToolCall>;
  /** `may end`: whole, if the provider now closes the stream in good order. */
  state: 'partial' | 'may end' | 'ended';
  /** The model is at work on a part that has no text yet. A stream's opening event and its pings do not show that. */
  isWriting?: boolean;
  finish?: Finish;
  error?: unknown;
  model?: string;
  serviceTier?: string;
  tokens?: Tokens;
  /** `tokens` is the last word, and no running total. */
  tokensAreFinal?: boolean;
}

export const emptyReply = (): Reply => ({ text: '', reasoning: '', toolCalls: new Map(), state: 'partial' });

export const answerIn = ({ text, reasoning, toolCalls }: Reply): Answer => ({
  text,
  reasoning,
  toolCalls: [...toolCalls.values()],
});

export const hasWords = ({ text, reasoning, toolCalls }: Reply): boolean =>
  Boolean(text || reasoning || toolCalls.size);

export interface Api {
  request(body: unknown): Request;
  /** Adds one event of a stream, or a whole answer, to the reply. */
  read(reply: Reply, event: unknown): void;
}

export function addToToolCall(reply: Reply, place: number, piece: Partial<ToolCall>): void {
  const { id, name = '', arguments: written = '' } = reply.toolCalls.get(place) ?? {};
  reply.toolCalls.set(place, {
    id: id || piece.id,
    name: name || (piece.name ?? ''),
    arguments: written + (piece.arguments ?? ''),
  });
}

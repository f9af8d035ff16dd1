// A stand-in for an OpenAI-compatible judge, for the demo and the tests. It grades by text rules, not with a model.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { textOfContent } from '../../method/chat/content.ts';
import { CHARACTERS_PER_TOKEN, overflow, roughTokens } from '../context-window.ts';
import { serveStandIn, type Handler, type Reply, type StandIn } from '../http.ts';
import { Docket, type Ruling } from './docket.ts';
import { rule } from './rules.ts';
import { lookUp } from './table.ts';

export type { Docket, Ruling, Verdict } from './docket.ts';

const ChatRequest = z.looseObject({
  model: z.string(),
  messages: z.array(z.looseObject({ role: z.string(), content: z.string() })),
  max_tokens: z.number().optional(),
});
export type ChatRequest = z.infer<typeof ChatRequest>;

export interface JudgeAnswer {
  /** Text, a list of parts, or nothing. */
  content: string | object[] | null;
  /** Default: `stop`. */
  finishReason?: string;
}

export interface JudgeStandInOptions {
  /** Default: any free one. */
  port?: number;
  /** Default: `stand-in-key`. */
  apiKey?: string;
}

export interface JudgeStandIn extends StandIn {
  apiKey: string;
  /** The name to configure. A request that names another model is answered all the same. */
  model: string;
  /** For a prompt and its reply together. Default: no limit. */
  contextTokens: number;
  /** Replaces the answer that the rules gave, unless it returns undefined. */
  reply?: (ruled: Ruling, docket: Docket, body: ChatRequest) => JudgeAnswer | undefined;
}

export async function startJudgeStandIn(options: JudgeStandInOptions = {}): Promise<JudgeStandIn> {
  const handle: Handler = ({ method, path, body }, { authorization }) => {
    if (authorization !== `Bearer ${standIn.apiKey}`) return refusal(401, 'invalid_api_key', 'Wrong API key.');
    if (method !== 'POST' || path.split('?')[0] !== '/v1/chat/completions') {
      return refusal(404, 'unknown_url', 'This stand-in serves only POST /v1/chat/completions.');
    }
    const chat = ChatRequest.safeParse(body).data;
    const docket = chat && readDocket(chat);
    if (!docket) return refusal(400, 'invalid_docket', 'The first user message must be a docket, as one JSON object.');
    const room = standIn.contextTokens - promptTokens(chat);
    if (room <= 0) return overflow(promptTokens(chat), standIn.contextTokens);
    const exclusive = chat.messages[0]?.content.includes('One finding matches at most one entry');
    const ruled = lookUp(docket) ?? rule(docket, { exclusive });
    const answer = standIn.reply?.(ruled, docket, chat) ?? { content: JSON.stringify(ruled) };
    return completion(chat, cutTo(Math.min(room, chat.max_tokens ?? Infinity), answer));
  };
  const server = await serveStandIn('judge', handle, options.port);
  // The same object, since the server reads `intercept` from it.
  const standIn: JudgeStandIn = Object.assign(server, {
    url: `${server.url}/v1`,
    apiKey: options.apiKey ?? 'stand-in-key',
    model: 'stand-in-judge',
    contextTokens: Infinity,
  });
  return standIn;
}

function readDocket({ messages }: ChatRequest): Docket | undefined {
  try {
    return Docket.parse(JSON.parse(messages.find(({ role }) => role === 'user')?.content ?? ''));
  } catch {
    return undefined;
  }
}

function refusal(status: number, code: string, message: string): Reply {
  return { status, body: { error: { message, type: 'invalid_request_error', param: null, code } } };
}

const promptTokens = ({ messages }: ChatRequest) =>
  messages.reduce((sum, { content }) => sum + roughTokens(content), 0);

/** As with llama.cpp, a full context and a spent `max_tokens` look alike. */
function cutTo(tokens: number, answer: JudgeAnswer): JudgeAnswer {
  const text = textOfContent(answer.content);
  if (roughTokens(text) <= tokens) return answer;
  return { content: text.slice(0, tokens * CHARACTERS_PER_TOKEN), finishReason: 'length' };
}

function completion(chat: ChatRequest, { content, finishReason = 'stop' }: JudgeAnswer): Reply {
  const prompt_tokens = promptTokens(chat);
  const completion_tokens = roughTokens(textOfContent(content));
  const body = {
    id: `chatcmpl-${randomUUID()}`,
    object: 'chat.completion',
    created: Math.floor(Date.now() / 1000),
    model: chat.model,
    choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: finishReason }],
    usage: { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens },
  };
  return { status: 200, body };
}

import { randomUUID } from 'node:crypto';
import type OpenAI from 'openai';
import { fetch, request } from 'undici';
import { type ChatMessage, type Choice, completion, finishOf, type Usage } from '../../method/chat/completion.ts';
import { textOfContent } from '../../method/chat/content.ts';
import { causeOf, Outage, wasNeverSent } from '../../method/errors.ts';
import { LIMITS, megabytes } from '../../method/limits.ts';
import { emptyReply } from '../../method/metering/apis/api.ts';
import { chatApi } from '../../method/metering/apis/chat.ts';
import { useOf } from '../../method/metering/price.ts';
import type { Use } from '../../method/metering/usage.ts';
import { STAND_IN_HEADER } from '../../method/vocabulary.ts';
import { httpAgent, isTooLarge } from '../http.ts';
import { cancellation, withDeadline } from '../step.ts';
import { type Endpoint, errorFor, Rejected, TimedOut } from './failure.ts';

export type { Endpoint };

const dispatcher = httpAgent(LIMITS.modelReplyBytes);

type ChatRequest = Omit<OpenAI.ChatCompletionCreateParamsNonStreaming, 'messages'> & {
  messages: readonly Pick<ChatMessage, 'role' | 'content'>[];
};

export interface ChatReply {
  choice: Choice;
  usage: Usage;
  /** Absent in a reply that version 0.1.0 stored. */
  use?: Use;
  standIn: boolean;
}

async function clientFor({ url, apiKey, timeout }: Endpoint): Promise<OpenAI> {
  // Loaded on first use: many commands never call a model.
  const { OpenAI: Client, APIError } = await import('openai');
  /** The library keeps only an error's `error` field, which many servers do not have. */
  class KeepsErrorBodies extends Client {
    protected override makeStatusError(status: number, json: object | undefined, text = '', headers: Headers) {
      return new APIError(status, json ?? text, undefined, headers);
    }
  }
  return new KeepsErrorBodies({
    baseURL: url,
    apiKey,
    // Left unset, these would be read from the environment and sent to a third party.
    organization: null,
    project: null,
    maxRetries: 0,
    logLevel: 'off',
    timeout: (timeout + 1) * 1000,
    fetch: fetch as unknown as typeof globalThis.fetch,
    fetchOptions: { dispatcher, redirect: 'manual' } as never,
  });
}

/** Prompts, findings and the tools' output. The system message is our own. */
const privateText = ({ messages }: ChatRequest) =>
  messages.map(({ role, content }) => (role === 'system' ? '' : textOfContent(content))).join('\n');

const unreachable = ({ name, url }: Endpoint, error: unknown) =>
  new Outage(`${name} at ${url} is unreachable (${causeOf(error)}).`);

function failedCall(error: unknown, endpoint: Endpoint, sent: ChatRequest): Error {
  const { name, url } = endpoint;
  if (isTooLarge(error)) {
    return new Rejected(
      `${name} sent more than the limit of ${megabytes(LIMITS.modelReplyBytes)}.`,
      'request_rejected',
      200,
    );
  }
  // The parser's message quotes the reply.
  if (error instanceof SyntaxError) return new Outage(`${name} at ${url} answered with something other than JSON.`);
  const { status, headers, error: body } = error as Partial<InstanceType<typeof OpenAI.APIError>>;
  if (status === undefined || !headers) return unreachable(endpoint, error);
  return errorFor({ status, headers, body }, endpoint, privateText(sent));
}

/** A 200 can still be an error. */
function replyIn(data: unknown, { status, headers }: Response, endpoint: Endpoint, sent: ChatRequest): ChatReply {
  const { choices, usage, error } = completion.safeParse(data).data ?? {};
  const choice = choices?.[0];
  const finish = choice && finishOf(choice);
  const brokenOff = finish === 'provider_outage' && `finish_reason: ${choice?.finish_reason ?? ''}`;
  const body = [error, choice?.error, brokenOff].find(Boolean);
  if (body) throw errorFor({ status, headers, body }, endpoint, privateText(sent));
  if (!choice || (!choice.message && finish === 'finished')) {
    throw new Outage(`${endpoint.name} at ${endpoint.url} did not answer with a chat completion.`);
  }
  return { choice, usage, standIn: headers.has(STAND_IN_HEADER) };
}

/** Notes a call, and returns what notes its end. */
async function noteCall({ notes }: Endpoint, model: string): Promise<(use?: Use) => Promise<unknown>> {
  const id = randomUUID();
  await notes?.keep(`call sent ${id}`, { model });
  // A reply that was paid for is worth more than its count.
  return async (use) => notes?.keep(`call done ${id}`, { use }).catch(() => undefined);
}

/** One call to an OpenAI-compatible endpoint. Temporal owns the retries. */
export async function chat(endpoint: Endpoint, body: ChatRequest): Promise<ChatReply> {
  const client = await clientFor(endpoint);
  const noteEnd = await noteCall(endpoint, body.model);
  // The client's own timeout ends with the headers; ours also covers a stalled body.
  return withDeadline(endpoint.timeout, async (signal) => {
    const { data, response } = await client.chat.completions
      .create(body as OpenAI.ChatCompletionCreateParamsNonStreaming, { signal })
      .withResponse()
      .catch(async (error: unknown) => {
        if ((error as { status?: number }).status !== undefined || wasNeverSent(error)) await noteEnd();
        cancellation().throwIfAborted();
        if (signal.aborted) throw new TimedOut(`${endpoint.name} gave no answer in ${endpoint.timeout} s.`);
        throw failedCall(error, endpoint, body);
      });
    const reply = emptyReply();
    chatApi.read(reply, data);
    const use = useOf(reply, body.model, endpoint);
    await noteEnd(use);
    return { ...replyIn(data, response, endpoint, body), use };
  });
}

/** Throws unless something answers at the endpoint. Any answer will do, since not every server lists its models. */
export async function reach(endpoint: Endpoint): Promise<{ standIn: boolean }> {
  const listModels = async (signal: AbortSignal) => {
    const { headers, body } = await request(`${endpoint.url}/models`, { signal, dispatcher });
    await body.dump();
    return { standIn: STAND_IN_HEADER in headers };
  };
  return withDeadline(10, listModels).catch((error: unknown) => {
    cancellation().throwIfAborted();
    throw unreachable(endpoint, error);
  });
}

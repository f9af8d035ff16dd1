import type OpenAI from 'openai';
import { fetch } from 'undici';
import { causeOf, Outage, Refusal } from '../../method/errors.ts';
import { LIMITS, megabytes } from '../../method/limits.ts';
import { httpAgent, isTooLarge, retryAfterMs, STAND_IN_HEADER } from '../http.ts';
import { cancellation, withDeadline } from '../step.ts';

const dispatcher = httpAgent(LIMITS.modelReplyBytes);

export interface Endpoint {
  /** Opens a sentence about it, as in "The judge". */
  name: string;
  url: string;
  apiKey: string;
  /** The setting that holds the key. */
  keySetting: string;
  timeout: number;
}

/** A final 4xx. `explanation` is the endpoint's own text, which may quote the request, so it is kept apart. */
export class Rejected extends Refusal {
  constructor(
    message: string,
    readonly status: number,
    readonly explanation: string,
  ) {
    super(message);
  }
}

/** The call took all of its time. It may have been billed, so it is not repeated as freely as after an outage. */
export class TimedOut extends Outage {}

function failure(error: unknown, { name, url, keySetting }: Endpoint): Error {
  if (isTooLarge(error))
    return new Refusal(`${name} sent more than the limit of ${megabytes(LIMITS.modelReplyBytes)}.`);
  // The parser's message quotes the reply.
  if (error instanceof SyntaxError) return new Outage(`${name} at ${url} answered with something other than JSON.`);
  const { status, headers, code, param, message } = error as Partial<InstanceType<typeof OpenAI.APIError>>;
  if (status === undefined) return new Outage(`${name} at ${url} is unreachable (${causeOf(error)}).`);
  if (status === 401 || status === 403) return new Refusal(`${name} at ${url} rejected the key; check ${keySetting}.`);
  if (code === 'insufficient_quota') return new Refusal(`${name} at ${url} is out of quota.`);
  const answered = `${name} at ${url} answered HTTP ${status}`;
  if (status === 408 || status === 409 || status === 429 || status >= 500) {
    return new Outage(`${answered}.`, retryAfterMs(headers?.get('retry-after')));
  }
  const hint = status === 404 ? "; check the model's name, and whether the URL should end in /v1" : '';
  return new Rejected(`${answered}${hint}.`, status, `${message ?? ''} ${param ?? ''}`.trim());
}

/** One call to an OpenAI-compatible endpoint. Temporal owns the retries. */
export async function chat(endpoint: Endpoint, body: OpenAI.ChatCompletionCreateParamsNonStreaming) {
  // Loaded on first use: many commands never call a model.
  const { OpenAI: Client } = await import('openai');
  const client = new Client({
    baseURL: endpoint.url,
    apiKey: endpoint.apiKey,
    // Left unset, these would be read from the environment and sent to a third party.
    organization: null,
    project: null,
    maxRetries: 0,
    logLevel: 'off',
    timeout: (endpoint.timeout + 1) * 1000,
    fetch: fetch as unknown as typeof globalThis.fetch,
    fetchOptions: { dispatcher, redirect: 'manual' } as never,
  });

  // The client's own timeout ends with the headers; ours also covers a stalled body.
  return withDeadline(endpoint.timeout, async (signal) => {
    const { data, response } = await client.chat.completions
      .create(body, { signal })
      .withResponse()
      .catch((error: unknown) => {
        cancellation().throwIfAborted();
        if (signal.aborted) throw new TimedOut(`${endpoint.name} gave no answer in ${endpoint.timeout} s.`);
        throw failure(error, endpoint);
      });
    const choice = (data as Partial<typeof data> | null)?.choices?.[0];
    if (!choice?.message)
      throw new Outage(`${endpoint.name} at ${endpoint.url} did not answer with a chat completion.`);
    return { choice, usage: data.usage, standIn: response.headers.has(STAND_IN_HEADER) };
  });
}

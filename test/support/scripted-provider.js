// A stand-in for OpenAI, Anthropic and Google at once. No model is involved: a script gives each answer.
import { buffer } from 'node:stream/consumers';
// From dist/, since the benchmark and the fault campaign load this under plain Node.
import { listenOnLoopback } from '../../dist/demo/http.js';
import { ERRORS, eventText, WIRE } from './provider-wire.js';

/** Made up. It has no vendor's prefix, so only knowing it can mask it. */
export const PROVIDER_KEY = 'made-up-key-7f3a9c1e5b2d4f60';

const PATHS = {
  chat: /\/chat\/completions$/,
  responses: /\/responses(\/compact)?$/,
  messages: /\/v1\/messages$/,
  gemini: /enerateContent$/,
};

const keyIn = (headers) =>
  headers['x-api-key'] ?? headers['x-goog-api-key'] ?? headers.authorization?.replace('Bearer ', '');

/**
 * `script(call)` gives `{ text }`, `{ tool }`, `{ error: 'quota' }` or `{ status, body, headers }`, or takes
 * `call.response` into its own hands and gives nothing. Beside an answer, `events(all)` may change a stream's events,
 * and `between()` is awaited after each. `calls` has every request to a model, and `requests` all the others too.
 */
export async function startScriptedProvider(script = () => ({ text: 'Done.' })) {
  const provider = { script, calls: [], requests: [] };

  async function answer(incoming, response) {
    const { pathname } = new URL(incoming.url, 'http://provider');
    const bytes = await buffer(incoming);
    const api = Object.keys(PATHS).find((name) => PATHS[name].test(pathname));
    const body = bytes.length ? JSON.parse(bytes) : {};
    const call = { api, url: incoming.url, headers: incoming.headers, bytes, body, response };
    provider.requests.push(call);
    response.setHeader('x-proofrun-stand-in', 'scripted-provider');
    const send = ({ status = 200, headers, body }) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
    if (!api) return send({ body: { input_tokens: 1000, totalTokens: 1000, data: [], models: [] } });

    const id = provider.calls.push(call);
    if (keyIn(incoming.headers) !== PROVIDER_KEY) return send(ERRORS[api].badKey);
    const wanted = await provider.script({ ...call, number: id });
    if (!wanted) return;
    if (wanted.error || wanted.status) return send({ ...ERRORS[api][wanted.error], ...wanted });

    const model = body.model ?? /models\/(.+):/.exec(pathname)[1];
    const { whole, events } = WIRE[api]({ id, model, request: body, ...wanted });
    if (!body.stream && !pathname.includes(':stream')) return send({ body: whole });
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of wanted.events?.(events) ?? events) {
      response.write(eventText(api, event));
      await wanted.between?.();
    }
    response.end();
  }

  const server = await listenOnLoopback(
    (incoming, response) => void answer(incoming, response).catch(() => response.destroy()),
  );
  /** A worker's variables for it. */
  const env = {
    ...{ OPENAI_BASE_URL: `${server.url}/v1`, ANTHROPIC_BASE_URL: server.url, GOOGLE_GEMINI_BASE_URL: server.url },
    ...{ OPENAI_API_KEY: PROVIDER_KEY, ANTHROPIC_API_KEY: PROVIDER_KEY, GEMINI_API_KEY: PROVIDER_KEY },
  };
  return Object.assign(provider, server, { env });
}

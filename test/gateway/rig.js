// One try's server in this process, before a scripted provider, with the vendors' own SDKs as its clients.
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Anthropic from '@anthropic-ai/sdk';
import { GoogleGenAI } from '@google/genai';
import OpenAI from 'openai';
import { onTestFinished, vi } from 'vitest';
import { TryServer } from '../../gateway/try-server.ts';
import { BASE_PATHS, FILES } from '../../gateway/grant.ts';
import { callsIn } from '../../method/metering/ledger.ts';
import { PROVIDER_SETTINGS } from '../../method/metering/providers.ts';
import { PROVIDER_KEY, startScriptedProvider } from '../support/scripted-provider.js';

export const TOKEN = 'proofrun-token-of-this-try';
export const MODELS = { chat: 'gpt-5', responses: 'gpt-5', messages: 'claude-sonnet-4-5', gemini: 'gemini-2.5-pro' };

async function joined(stream, textOf) {
  let text = '';
  for await (const event of await stream) text += textOf(event) ?? '';
  return text;
}

/** Each asks one question, and gives the answer's text. */
function sdksAt(origin) {
  const common = { apiKey: TOKEN, maxRetries: 0 };
  const openai = new OpenAI({ ...common, baseURL: origin + BASE_PATHS.openai });
  const anthropic = new Anthropic({ ...common, baseURL: origin + BASE_PATHS.anthropic, logLevel: 'off' });
  const google = new GoogleGenAI({ apiKey: TOKEN, httpOptions: { baseUrl: origin + BASE_PATHS.gemini } });
  const messages = [{ role: 'user', content: 'Hello' }];
  return {
    async chat(stream) {
      const request = { model: MODELS.chat, messages };
      if (!stream) return (await openai.chat.completions.create(request)).choices[0].message.content;
      return openai.chat.completions.stream({ ...request, stream_options: { include_usage: true } }).finalContent();
    },
    async responses(stream) {
      const request = { model: MODELS.responses, input: 'Hello' };
      if (!stream) return (await openai.responses.create(request)).output_text;
      return joined(
        openai.responses.create({ ...request, stream }),
        (event) => event.response?.output[0]?.content[0].text,
      );
    },
    async messages(stream) {
      const request = { model: MODELS.messages, max_tokens: 100, messages };
      return stream
        ? anthropic.messages.stream(request).finalText()
        : (await anthropic.messages.create(request)).content[0].text;
    },
    async gemini(stream) {
      const request = { model: MODELS.gemini, contents: 'Hello' };
      if (!stream) return (await google.models.generateContent(request)).text;
      return joined(google.models.generateContentStream(request), (event) => event.text);
    },
  };
}

const PATHS = {
  chat: '/openai/v1/chat/completions',
  responses: '/openai/v1/responses',
  messages: '/anthropic/v1/messages',
  gemini: `/gemini/v1beta/models/${MODELS.gemini}:streamGenerateContent?alt=sse`,
};

export async function openRig(script, terms = {}) {
  const provider = await startScriptedProvider(script);
  const folder = mkdtempSync(join(tmpdir(), 'proofrun-try-'));
  const upstreams = Object.entries(PROVIDER_SETTINGS).map(([name, { url, key }]) => [
    name,
    { url: provider.env[url], key: PROVIDER_KEY, keySetting: key },
  ]);
  const grant = {
    token: TOKEN,
    upstreams: Object.fromEntries(upstreams),
    budget: {},
    prices: {},
    secrets: [],
    ...terms,
  };

  // The SDKs speak only TCP.
  const relay = createServer((client) => {
    const server = connect(join(folder, FILES.socket));
    client.pipe(server).pipe(client);
    client.on('error', () => {}).on('close', () => server.destroy());
    server.on('error', () => client.destroy());
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${relay.address().port}`;

  const rig = {
    ...{ provider, origin, grant, sdk: sdksAt(origin) },
    ledgerFile: join(folder, FILES.ledger),
    ledgerText: () => readFileSync(rig.ledgerFile, 'utf8'),
    calls: () => callsIn(rig.ledgerText()),
    /** Once that many have ended. */
    ended: (count) =>
      vi.waitUntil(
        () => rig.calls().filter(({ endedAt }) => endedAt < Infinity).length >= count && rig.calls(),
        60_000,
      ),
    fetch: (path, init) =>
      fetch(origin + path, { redirect: 'manual', headers: { authorization: `Bearer ${TOKEN}` }, ...init }),
    /** A streamed call, with these fields in its body. */
    post(api, fields, init) {
      const usual =
        api === 'gemini' ? {} : { model: MODELS[api], stream: true, stream_options: { include_usage: true } };
      return rig.fetch(PATHS[api], { method: 'POST', body: JSON.stringify({ ...usual, ...fields }), ...init });
    },
    /** The same, read to its end. */
    async ask(...args) {
      const response = await rig.post(...args);
      return { status: response.status, headers: response.headers, text: await response.text() };
    },
    async openServer() {
      rig.server = new TryServer(folder, grant);
      await rig.server.open();
    },
  };
  await rig.openServer();
  onTestFinished(async () => {
    rig.server.close();
    relay.close();
    await provider.close();
    rmSync(folder, { recursive: true });
  });
  return rig;
}

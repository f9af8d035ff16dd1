// What the gateway does not pass on.
import { once } from 'node:events';
import { request } from 'node:http';
import { describe, expect, test, vi } from 'vitest';
import { LIMITS } from '../../method/limits.ts';
import { API_NAMES } from '../../method/metering/apis/api.ts';
import { openRig, TOKEN } from './rig.js';

/** Unlike `fetch`, it sends the path and the headers as they are. */
async function statusOf(rig, method, path, headers) {
  const sent = request(rig.origin, { method, path, headers: { 'x-api-key': TOKEN, ...headers } }).end();
  const [response] = await once(sent, 'response');
  return response.resume().statusCode;
}

test.for([
  ['POST', '/openai/v1/embeddings'],
  ['POST', '/openai/v1/batches'],
  ['POST', '/openai/v1/files'],
  ['GET', '/openai/v1/responses/resp_1'],
  ['DELETE', '/openai/v1/models/gpt-5'],
  ['GET', '/openai/v1/models/../files'],
  ['GET', '/openai/v1/models/%2e%2e%2ffiles'],
  ['POST', '/anthropic/v1/messages/batches'],
  ['POST', '/gemini/v1beta/models/m:batchGenerateContent'],
  ['POST', '/v1/chat/completions'],
  ['GET', '/openai/v1/responses', { connection: 'Upgrade', upgrade: 'websocket' }],
])('%s %s is no route', async ([method, path, headers]) => {
  const rig = await openRig();
  expect([await statusOf(rig, method, path, headers), rig.provider.requests]).toEqual([404, []]);
});

test('a provider that the try was not granted is no route', async () => {
  const rig = await openRig();
  delete rig.grant.upstreams.anthropic;
  expect((await rig.ask('messages')).status).toBe(404);
});

test("no token, and another try's, are refused", async () => {
  const rig = await openRig();
  for (const headers of [{}, { authorization: 'Bearer proofrun-token-of-another' }]) {
    expect((await rig.ask('chat', {}, { headers })).status).toBe(401);
  }
  expect(rig.provider.requests).toEqual([]);
});

test('closing ends the token and the calls in flight, which are then in the ledger', async () => {
  const rig = await openRig(() => new Promise(() => {}));
  const waiting = rig.ask('chat').catch(() => 'cut off');
  await vi.waitUntil(() => rig.provider.calls.length, 60_000);
  rig.server.close();
  expect(rig.calls()).toMatchObject([{ outcome: { how: 'abandoned', wasHeard: false }, use: { isWhole: false } }]);
  expect(await waiting).toBe('cut off');
  await expect(rig.ask('chat')).rejects.toThrow();
  expect(rig.provider.calls).toHaveLength(1);
});

test.for([
  ['an oversized body', 413, () => ({ body: Buffer.alloc(LIMITS.gatewayBodyBytes + 1, ' ') })],
  ['a body that is not JSON', 400, () => ({ body: '\x28\xb5\x2f\xfd' })],
  ['a call in the background', 400, () => ({ body: '{"model":"gpt-5","background":true}' })],
])('%s is refused', async ([, status, init]) => {
  const rig = await openRig();
  expect([(await rig.ask('responses', {}, init())).status, rig.provider.requests]).toEqual([status, []]);
});

describe("the provider's own way to the web", () => {
  const page = 'https://example.com/a.png';
  test.for([
    ['responses', { tools: [{ type: 'web_search' }] }],
    ['responses', { tools: [{ type: 'mcp' }] }],
    ['responses', { tools: [{ type: 'shell', environment: { type: 'container_auto' } }] }],
    ['responses', { tools: [{ type: 'not_invented_yet' }] }],
    ['responses', { input: [{ role: 'user', content: [{ type: 'input_file', file_url: page }] }] }],
    ['chat', { web_search_options: {} }],
    ['chat', { model: 'gpt-4o:online' }],
    ['chat', { messages: [{ role: 'user', content: [{ type: 'image_url', image_url: { url: page } }] }] }],
    ['messages', { tools: [{ type: 'web_search_20250305', name: 'web_search' }] }],
    ['messages', { mcp_servers: [{ url: page }] }],
    ['messages', { messages: [{ role: 'user', content: [{ type: 'image', source: { type: 'url', url: page } }] }] }],
    ['gemini', { tools: [{ functionDeclarations: [] }, { googleSearch: {} }] }],
    ['gemini', { tools: { url_context: {} } }],
    ['gemini', { contents: [{ parts: [{ fileData: { fileUri: page } }] }] }],
  ])('is refused unless it is allowed: %s %j', async ([api, fields]) => {
    const rig = await openRig();
    expect(await rig.ask(api, fields)).toMatchObject({
      status: 400,
      text: expect.stringContaining('--allow-web-tools'),
    });
    expect(rig.provider.requests).toEqual([]);
    rig.grant.allowWebTools = true;
    expect((await rig.ask(api, fields)).status).toBe(200);
  });

  test.for([
    ['responses', { tools: [{ type: 'function', name: 'web_search' }, { type: 'custom' }, { type: 'local_shell' }] }],
    [
      'chat',
      { tools: [{ type: 'function' }], messages: [{ content: [{ image_url: { url: 'data:image/png;base64,' } }] }] },
    ],
    ['messages', { tools: [{ name: 'WebFetch' }, { type: 'bash_20250124' }] }],
    ['gemini', { tools: [{ functionDeclarations: [{ name: 'google_web_search' }] }] }],
  ])("is not seen in the client's own tools: %s %j", async ([api, fields]) => {
    expect((await (await openRig()).ask(api, fields)).status).toBe(200);
  });
});

describe('a budget', () => {
  test.for(API_NAMES)("ends with 402, which %s's SDK shows in our words", async (api) => {
    const rig = await openRig(undefined, { budget: { maxTokens: 2000 } });
    await rig.sdk[api](true);
    await rig.sdk[api](false);
    await expect(rig.sdk[api](true)).rejects.toMatchObject({
      status: 402,
      message: expect.stringContaining('2000 tokens is spent'),
    });
    expect(rig.provider.calls).toHaveLength(2);
  });

  test('in dollars counts every model at its own price', async () => {
    const prices = { dear: { input: 1000, output: 0 }, cheap: { input: 1, output: 0 } };
    const rig = await openRig(undefined, { budget: { maxCost: 1.001 }, prices });
    const statuses = [];
    for (const model of ['dear', 'cheap', 'cheap']) statuses.push((await rig.ask('chat', { model })).status);
    expect(statuses).toEqual([200, 200, 402]);
  });

  test('is overshot by calls that were in flight, all of which are counted', async () => {
    let release;
    const together = new Promise((resolve) => (release = resolve));
    const rig = await openRig(
      ({ number }) => {
        if (number === 3) release({ text: 'Done.' });
        return together;
      },
      { budget: { maxTokens: 1 } },
    );
    await Promise.all([1, 2, 3].map(() => rig.ask('chat')));
    expect(rig.calls().map(({ use }) => use.tokens.input_tokens)).toEqual([1000, 1000, 1000]);
    expect((await rig.ask('chat')).status).toBe(402);
  });

  test.for([
    ['a stream that will not say what it used', { maxTokens: 1e6 }, { stream_options: undefined }, 'include_usage'],
    ['a model with no price', { maxCost: 1 }, { model: 'unheard-of' }, 'No price is known for unheard-of'],
  ])('that could not be kept refuses %s', async ([, budget, fields, words]) => {
    const rig = await openRig(undefined, { budget });
    expect(await rig.ask('chat', fields)).toMatchObject({ status: 400, text: expect.stringContaining(words) });
    expect(rig.provider.requests).toEqual([]);
  });

  test('puts an end to streams that are all cut off before their usage', async () => {
    const rig = await openRig(() => ({ text: 'Done.', events: (all) => all.slice(0, 2) }), {
      budget: { maxTokens: 1e6 },
    });
    for (let calls = 0; calls < 12; calls++) await rig.ask('chat');
    expect(rig.provider.calls).toHaveLength(10);
  });

  test('is not spent blindly on a provider that reports no usage', async () => {
    const silent = () => ({ text: 'Done.', events: (all) => all.filter(({ usage }) => !usage) });
    const rig = await openRig(silent, { budget: { maxTokens: 1e6 } });
    expect([(await rig.ask('chat')).status, (await rig.ask('chat')).status]).toEqual([200, 400]);
  });
});

test("after two of an empty account's 429s the agent gets a 402, which it does not wait out", async () => {
  const rig = await openRig(({ body }) => (body.model === 'gpt-5' ? { error: 'quota' } : { text: 'Done.' }));
  const statuses = [];
  for (const model of ['gpt-5', 'gpt-5', 'gpt-5', 'gpt-5', 'another'])
    statuses.push((await rig.ask('chat', { model })).status);
  expect(statuses).toEqual([429, 429, 402, 402, 200]);
});

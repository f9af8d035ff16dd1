// What the gateway passes on, and what it reads from its copy.
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { API_NAMES } from '../../method/metering/apis/api.ts';
import { ERRORS, eventText, WIRE } from '../support/provider-wire.js';
import { PROVIDER_KEY } from '../support/scripted-provider.js';
import { MODELS, openRig, TOKEN } from './rig.js';

const TEXT = 'Grüße, 世界 🙂';
const VECTOR = { input_tokens: 1000, cache_read_tokens: 600, output_tokens: 50, reasoning_tokens: 20 };
/** By hand, from the vendors' rates for a million tokens. Anthropic also has 300 written to the cache. */
const COSTS = {
  chat: (400 * 1.25 + 600 * 0.125 + 50 * 10) / 1e6,
  responses: (400 * 1.25 + 600 * 0.125 + 50 * 10) / 1e6,
  messages: (100 * 3 + 300 * 3.75 + 600 * 0.3 + 50 * 15) / 1e6,
  gemini: (400 * 1.25 + 600 * 0.125 + 50 * 10) / 1e6,
};

const streamOf = (api) =>
  WIRE[api]({ id: 1, model: MODELS[api], text: TEXT, request: { stream_options: { include_usage: true } } })
    .events.map((event) => eventText(api, event))
    .join('');

const startStream = ({ response }) => response.writeHead(200, { 'content-type': 'text/event-stream' });

describe.for(API_NAMES)('%s', (api) => {
  test.for([false, true])(
    "the vendor's SDK gets its answer, and the ledger the usage; streamed: %s",
    async (stream) => {
      const rig = await openRig(() => ({ text: TEXT }));
      expect(await rig.sdk[api](stream)).toBe(TEXT);
      expect(await rig.ended(1)).toMatchObject([
        {
          said: [{ role: 'user', text: 'Hello' }],
          answer: { text: TEXT },
          outcome: { how: 'answered', finish: 'finished' },
          use: { model: MODELS[api], isWhole: true, tokens: VECTOR, price: { usd: expect.closeTo(COSTS[api], 9) } },
        },
      ]);
    },
  );

  test('a stream that arrives byte by byte is passed on unchanged, and read whole', async () => {
    const rig = await openRig(async (call) => {
      startStream(call);
      for (const byte of Buffer.from(streamOf(api)))
        await new Promise((sent) => call.response.write(Buffer.of(byte), sent));
      call.response.end();
    });
    expect((await rig.ask(api)).text).toBe(streamOf(api));
    expect(await rig.sdk[api](true)).toBe(TEXT);
    expect((await rig.ended(2))[1]).toMatchObject({ answer: { text: TEXT }, use: { isWhole: true, tokens: VECTOR } });
  });

  test("a connection that breaks in mid-stream breaks for the SDK too, is the provider's fault, and has unknown usage", async () => {
    const rig = await openRig((call) => {
      startStream(call).write(streamOf(api).slice(0, streamOf(api).length / 2), () => call.response.destroy());
    });
    await expect(rig.sdk[api](true)).rejects.toThrow();
    expect(await rig.ended(1)).toMatchObject([{ outcome: { trouble: 'provider_outage' }, use: { isWhole: false } }]);
  });

  test.for([
    ['rateLimit', 'provider_outage'],
    ['overload', 'provider_outage'],
    ['quota', 'out_of_quota'],
    ['badKey', 'bad_key'],
    ['overflow', 'out_of_context'],
  ])('the error %s reaches the agent as it came, costs nothing, and means %s', async ([error, trouble]) => {
    const rig = await openRig(() => ({ error, headers: { 'retry-after': '7', 'x-should-retry': 'true' } }));
    const { status, headers, text } = await rig.ask(api);
    expect({ status, body: JSON.parse(text) }).toEqual(ERRORS[api][error]);
    expect([headers.get('retry-after'), headers.get('x-should-retry')]).toEqual(['7', 'true']);
    const [call] = rig.calls();
    expect([call.outcome.trouble, call.use]).toEqual([trouble, undefined]);
  });

  test('an error inside a stream with status 200 is an error', async () => {
    const { body } = ERRORS[api].overload;
    const failed = api === 'responses' ? { type: 'response.failed', response: body } : body;
    const rig = await openRig(() => ({ text: TEXT, events: ([first]) => [first, failed] }));
    expect((await rig.ask(api)).status).toBe(200);
    expect(rig.calls()[0].outcome).toMatchObject({ how: 'failed', why: expect.stringMatching(/overloaded/i) });
  });

  test.for([false, true])('a tool call is read; streamed: %s', async (stream) => {
    const rig = await openRig(() => ({ tool: { name: 'shell', input: { command: 'ls "é"' } } }));
    const whole = { method: 'POST', body: '{}' };
    if (api === 'gemini' && !stream) await (await rig.fetch('/gemini/v1beta/models/m:generateContent', whole)).text();
    else await rig.ask(api, { stream });
    expect(rig.calls()[0].answer.toolCalls).toMatchObject([{ name: 'shell', arguments: '{"command":"ls \\"é\\""}' }]);
  });
});

test('a request arrives byte for byte, with its query and headers, and asks for no compression', async () => {
  const rig = await openRig();
  const body =
    '{ "model":"claude-sonnet-4-5",\n "signature": "\\u00e9\\/", "big": 12345678901234567890, "messages":[] }';
  const headers = { 'x-api-key': TOKEN, 'anthropic-beta': 'one,two', 'accept-encoding': 'gzip, br, zstd' };
  await rig.fetch('/anthropic/v1/messages?beta=true&x=a%20b', { method: 'POST', headers, body });
  const [seen] = rig.provider.calls;
  expect([seen.url, String(seen.bytes)]).toEqual(['/v1/messages?beta=true&x=a%20b', body]);
  expect(seen.headers).toMatchObject({ 'anthropic-beta': 'one,two', 'accept-encoding': 'identity' });
});

test('each event is passed on before the next exists, and the call ends upstream when the agent leaves', async () => {
  const rig = await openRig(() => ({ text: TEXT, between: () => new Promise(() => {}) }));
  const reader = (await rig.post('messages')).body.getReader();
  expect(Buffer.from((await reader.read()).value).toString()).toContain('message_start');

  await Promise.all([once(rig.provider.calls[0].response, 'close'), reader.cancel()]);
  expect(await rig.ended(1)).toMatchObject([{ outcome: { how: 'abandoned' }, use: { isWhole: false } }]);
});

test.for(API_NAMES)('a stream of %s shows that the model is there only once that writes', async (api) => {
  const [first, second] = streamOf(api).split(/(?<=\n\r?\n)/);
  const openings = api === 'gemini' ? [': still here\n\n', first] : [first, first + second];
  const rig = await openRig((call) => void startStream(call).write(openings[call.number - 1]));
  for (const [index, opening] of openings.entries()) {
    let heard = 0;
    for await (const chunk of (await rig.post(api)).body)
      if ((heard += chunk.length) >= Buffer.byteLength(opening)) break;
    await rig.ended(index + 1);
  }
  expect(rig.calls().map(({ outcome }) => outcome.wasHeard)).toEqual([false, true]);
});

test.for([
  [{ code: 'invalid_prompt', message: 'It was flagged as violating our usage policy.' }, 'model_refused'],
  [{ code: 'bio_policy', message: 'No.' }, 'model_refused'],
  [{ code: 'invalid_image', message: 'No.' }, 'request_rejected'],
  [{ code: 'server_error', message: 'The content filter is down.' }, 'provider_outage'],
])('%j inside a stream means %s', async ([error, trouble]) => {
  const rig = await openRig(() => ({ text: '', events: () => [{ type: 'response.failed', response: { error } }] }));
  await rig.ask('responses');
  expect(rig.calls()[0].outcome.trouble).toBe(trouble);
});

test("a router's name for a Gemini model is passed on", async () => {
  const rig = await openRig();
  await (
    await rig.fetch('/gemini/v1beta/models/google/gemini:free:generateContent', { method: 'POST', body: '{}' })
  ).text();
  expect(rig.calls()).toMatchObject([{ model: 'google/gemini:free', outcome: { how: 'answered' } }]);
});

test('an agent that hangs up on the last event has had its answer', async () => {
  const rig = await openRig((call) => void startStream(call).write(streamOf('responses')));
  for await (const chunk of (await rig.post('responses')).body)
    if (Buffer.from(chunk).includes('response.completed')) break;
  expect(await rig.ended(1)).toMatchObject([{ outcome: { how: 'answered' }, use: { isWhole: true } }]);
});

test('a Chat stream that did not ask for its usage is not rewritten, and its usage is unknown', async () => {
  const rig = await openRig();
  await rig.ask('chat', { stream_options: undefined });
  expect(rig.provider.calls[0].body).not.toHaveProperty('stream_options');
  expect(rig.calls()).toMatchObject([{ outcome: { how: 'answered' }, use: { isWhole: false } }]);
});

test('a provider that is not there has cost nothing, and one that drops a request may have', async () => {
  const rig = await openRig(({ response }) => void response.destroy());
  expect((await rig.ask('chat')).status).toBe(502);
  await rig.provider.close();
  expect((await rig.ask('chat')).status).toBe(502);
  expect(rig.calls().map(({ outcome, use }) => [outcome.trouble, use?.isWhole])).toEqual([
    ['provider_outage', false],
    ['provider_outage', undefined],
  ]);
});

test("a proxy's page with status 200 is no answer", async () => {
  const rig = await openRig(({ response }) => void response.end('<html>Sign in</html>'));
  await rig.ask('chat');
  expect(rig.calls()[0].outcome).toMatchObject({ trouble: 'provider_outage' });
});

test('counting tokens and listing models are passed on, and are no usage', async () => {
  const rig = await openRig();
  const counts = [
    '/openai/v1/responses/input_tokens',
    '/anthropic/v1/messages/count_tokens',
    '/gemini/v1beta/models/m:countTokens',
  ];
  const answers = await Promise.all([
    ...counts.map((path) => rig.fetch(path, { method: 'POST', body: '{}' })),
    rig.fetch('/openai/v1/models'),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
  expect([rig.provider.requests.length, rig.calls()]).toEqual([4, []]);
});

describe('keys', () => {
  test.for([
    ['a bearer token', '', { authorization: `Bearer ${TOKEN}` }],
    ['x-api-key', '', { 'x-api-key': TOKEN, authorization: 'Bearer its-own' }],
    ['x-goog-api-key', '', { 'x-goog-api-key': TOKEN, 'openai-project': 'its-own' }],
    ['the query', `&key=${TOKEN}`, {}],
  ])('the token is taken as %s, and only the real key goes on', async ([, query, headers]) => {
    const rig = await openRig();
    const path = `/gemini/v1beta/models/m:generateContent?alt=json${query}`;
    expect((await rig.fetch(path, { method: 'POST', headers, body: '{}' })).status).toBe(200);
    const [{ url, headers: seen }] = rig.provider.calls;
    expect([url, seen['x-goog-api-key']]).toEqual(['/v1beta/models/m:generateContent?alt=json', PROVIDER_KEY]);
    expect(JSON.stringify(seen) + rig.ledgerText()).not.toMatch(new RegExp(`${TOKEN}|its-own`));
  });

  test('a key that the provider quotes reaches neither the agent nor the ledger, wherever the network cuts it', async () => {
    const body = JSON.stringify({ error: { message: `Incorrect API key: ${PROVIDER_KEY}.` } });
    const rig = await openRig(async ({ response }) => {
      response.writeHead(401, { 'content-length': body.length, 'x-echo': PROVIDER_KEY });
      for (const character of body) await new Promise((sent) => response.write(character, sent));
      response.end();
    });
    const { text, headers } = await rig.ask('chat');
    expect(text).toBe(body.replace(PROVIDER_KEY, '*'.repeat(PROVIDER_KEY.length)));
    expect(headers.get('x-echo') + rig.ledgerText()).not.toContain(PROVIDER_KEY);
  });

  test('the token, passed variables and what looks like a key are masked in the conversation', async () => {
    const secrets = [TOKEN, 'a "passed" value', 'sk-abcdefghijklmnop'];
    const rig = await openRig(() => ({ tool: { name: 'shell', input: { command: secrets.join(' ') } } }), {
      secrets: [secrets[1]],
    });
    await rig.ask('chat', { messages: [{ role: 'user', content: secrets.join(' ') }] });
    const [{ said, answer }] = rig.calls();
    expect([said[0].text, JSON.parse(answer.toolCalls[0].arguments).command]).toEqual(
      Array(2).fill('[secret] [secret] [secret]'),
    );
  });

  test('a redirect is not followed', async () => {
    const rig = await openRig(() => ({ status: 307, headers: { location: `${rig.provider.url}/v1/elsewhere` } }));
    expect((await rig.ask('chat')).status).toBe(307);
    expect(rig.provider.requests).toHaveLength(1);
  });
});

describe('the ledger', () => {
  test('grows with the conversation, not with its square, and keeps a message that is said twice', async () => {
    const rig = await openRig();
    const messages = [{ role: 'system', content: 'x'.repeat(50_000) }];
    for (let turn = 0; turn < 40; turn++) {
      messages.push({ role: 'user', content: 'Go on. '.repeat(100) });
      await rig.ask('chat', { messages });
      messages.push({ role: 'assistant', content: 'Done.' });
    }
    expect(rig.calls().flatMap(({ said }) => said)).toHaveLength(41);
    expect(rig.ledgerText().length).toBeLessThan(1.5 * JSON.stringify(messages).length);
  });

  test('is taken up by the next gateway: a call that was in flight is lost, and none is entered twice', async () => {
    const rig = await openRig(undefined, { budget: { maxTokens: 2000 } });
    const messages = [{ role: 'user', content: 'Hello' }];
    await rig.ask('chat', { messages });
    rig.server.close();
    appendFileSync(
      rig.ledgerFile,
      `{"call":2,"at":1,"route":"POST","model":"gpt-5","hasTools":false}\n{"call":2,"ende`,
    );
    await rig.openServer();

    // The first may meet the connection that the old server closed.
    await rig.fetch('/openai/v1/models').catch(() => {});
    expect([(await rig.ask('chat', { messages })).status, (await rig.ask('chat', { messages })).status]).toEqual([
      200, 402,
    ]);
    expect(rig.calls().map(({ call, outcome, use, said }) => [call, outcome.how, use?.isWhole, said.length])).toEqual([
      [1, 'answered', true, 1],
      [2, 'lost', false, 0],
      [3, 'answered', true, 0],
      [4, 'refused', undefined, 0],
    ]);
  });
});

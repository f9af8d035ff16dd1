// Reading answers, and pricing them.
import { describe, expect, test } from 'vitest';
import { Reader } from '../../gateway/reader.ts';
import { API_NAMES } from '../../method/metering/apis/api.ts';
import { APIS } from '../../method/metering/apis/index.ts';
import { taskCostsOf } from '../../method/metering/cost.ts';
import { hasPrice, useOf } from '../../method/metering/price.ts';
import { usageOf } from '../../method/metering/usage.ts';
import { eventText, WIRE } from '../support/provider-wire.js';

const LOCAL = { url: 'http://127.0.0.1:11434/v1' };
const answerOf = (api, model = 'gpt-5') =>
  WIRE[api]({ id: 1, model, text: 'Grüße 🙂', request: { stream_options: { include_usage: true } } });

function read(api, chunks, type = 'text/event-stream') {
  const reader = new Reader(APIS[api], 200, type);
  for (const chunk of chunks) reader.feed(Buffer.from(chunk));
  reader.end();
  return reader.reply;
}
const readWhole = (api, whole) => read(api, [JSON.stringify(whole)], 'application/json');

describe.for(API_NAMES)('a stream of %s', (api) => {
  const bytes = Buffer.from(
    `: a comment\n\n${answerOf(api)
      .events.map((event) => eventText(api, event))
      .join('')}`,
  );
  const whole = read(api, [bytes]);

  test('reads the same as the whole answer, wherever it is split', () => {
    expect({ ...whole, isWriting: null }).toEqual({ ...readWhole(api, answerOf(api).whole), isWriting: null });
    for (let at = 0; at <= bytes.length; at++)
      expect(read(api, [bytes.subarray(0, at), bytes.subarray(at)])).toEqual(whole);
  });

  test('has the right usage or an unknown one, wherever it is cut off', () => {
    const uses = Array.from(bytes.keys(), (at) => useOf(read(api, [bytes.subarray(0, at)]), 'gpt-5', LOCAL));
    const known = uses.filter((use) => use.isWhole);
    expect(known.map((use) => use.tokens)).toEqual(known.map(() => whole.tokens));
    expect(known.length).toBeLessThan(uses.length / 10);
    expect(usageOf([uses[bytes.length >> 1]])).toEqual({
      cost_usd: null,
      known_cost_usd: expect.any(Number),
      models: [expect.objectContaining({ unknown_calls: 1 })],
    });
  });
});

test.for([
  ['chat', { choices: [{ message: {}, finish_reason: 'length' }] }, 'out_of_output'],
  ['chat', { choices: [{ message: { refusal: 'No.' }, finish_reason: 'stop' }] }, 'model_refused'],
  ['responses', { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } }, 'out_of_output'],
  ['messages', { stop_reason: 'max_tokens' }, 'out_of_output'],
  ['messages', { stop_reason: 'model_context_window_exceeded' }, 'out_of_context'],
  ['gemini', { candidates: [{ finishReason: 'MAX_TOKENS' }] }, 'out_of_output'],
  ['gemini', { candidates: [], promptFeedback: { blockReason: 'OTHER' } }, 'model_refused'],
])('%s says how it ended: %j', ([api, fields, finish]) => {
  expect(readWhole(api, { ...answerOf(api).whole, ...fields })).toMatchObject({ state: 'ended', finish });
});

test.for([
  [
    "xAI's reasoning beside the completion",
    'chat',
    {
      usage: {
        prompt_tokens: 9,
        completion_tokens: 3,
        total_tokens: 17,
        completion_tokens_details: { reasoning_tokens: 5 },
      },
    },
    [9, 8],
  ],
  [
    'details that are null',
    'chat',
    { usage: { prompt_tokens: 9, completion_tokens: 3, prompt_tokens_details: null } },
    [9, 3],
  ],
  [
    "Anthropic's compaction",
    'messages',
    {
      usage: {
        input_tokens: 9,
        output_tokens: 3,
        iterations: [
          { type: 'compaction', input_tokens: 100, output_tokens: 10 },
          { type: 'message', input_tokens: 9, output_tokens: 3 },
        ],
      },
    },
    [109, 13],
  ],
  ["Gemini's tool prompt", 'gemini', { usageMetadata: { promptTokenCount: 9, toolUsePromptTokenCount: 4 } }, [13, 0]],
])('usage takes in %s', ([, api, fields, expected]) => {
  const { tokens } = readWhole(api, { ...answerOf(api).whole, ...fields });
  expect([tokens.input_tokens, tokens.output_tokens]).toEqual(expected);
});

describe('prices', () => {
  const priceOf = (api, model, fields, tariff = LOCAL) =>
    useOf(readWhole(api, { ...answerOf(api, model).whole, ...fields }), model, tariff).price;

  test("the user's own wins, also where the answer names a dated version", () => {
    const prices = { 'gpt-5': { input: 10, output: 100, cache_read: 1 } };
    expect(priceOf('chat', 'gpt-5', { model: 'gpt-5-2025-08-07' }, { ...LOCAL, prices })).toEqual({
      usd: (400 * 10 + 600 * 1 + 50 * 100) / 1e6,
      as: 'your own price of gpt-5',
    });
  });

  test('a service tier, a cache of an hour and a web search change it', () => {
    expect(priceOf('chat', 'gpt-5', { service_tier: 'flex' }).usd).toBeCloseTo(priceOf('chat', 'gpt-5').usd / 2, 9);
    const { usage } = answerOf('messages').whole;
    const claude = (more) => priceOf('messages', 'claude-sonnet-4-5', { usage: { ...usage, ...more } }).usd;
    expect(claude({ cache_creation: { ephemeral_1h_input_tokens: 300 } }) - claude()).toBeCloseTo(
      (300 * (6 - 3.75)) / 1e6,
      9,
    );
    expect(claude({ server_tool_use: { web_search_requests: 1 } }) - claude()).toBeCloseTo(0.01, 9);
  });

  test("a router's name is priced at that router, and a local copy is not priced as its makers' service", () => {
    expect(hasPrice('anthropic/claude-sonnet-4.5', { url: 'https://openrouter.ai/api/v1' })).toBe(true);
    expect(['deepseek-r1', 'deepseek-r1:7b', 'constructor'].map((model) => hasPrice(model, LOCAL))).toEqual([
      true,
      false,
      false,
    ]);
  });

  test('an unknown one leaves the cost unknown and the tokens known, model by model', () => {
    const uses = ['gpt-5', 'unheard-of', 'gpt-5'].map((model) =>
      useOf(readWhole('chat', answerOf('chat', model).whole), model, LOCAL),
    );
    expect(usageOf(uses)).toMatchObject({
      tokens: { input_tokens: 3000, output_tokens: 150 },
      ...{ cost_usd: null, known_cost_usd: 0.00215 },
      models: [
        { model: 'gpt-5', calls: 2, cost_usd: 0.00215, priced_as: 'openai/gpt-5' },
        { model: 'unheard-of', calls: 1, cost_usd: null, priced_as: null },
      ],
    });
  });

  test('a success costs the failures too, and a task that was not measured is in neither figure', () => {
    const task = (result, usd) => ({ result, cost_usd: usd, known_cost_usd: usd ?? 0 });
    const tasks = [task('PASS', 1), task('FAIL', 2), task('TIMEOUT', 3), task(null, 50)];
    expect(taskCostsOf(tasks)).toMatchObject({ cost_usd: 6, per_task_usd: 2, per_success_usd: 6 });
    expect(taskCostsOf([...tasks, task('PASS', null)])).toMatchObject({
      known_cost_usd: 6,
      per_task_usd: null,
      per_success_usd: null,
    });
    expect(taskCostsOf([task('FAIL', 2)]).per_success_usd).toBeNull();
    expect(taskCostsOf([{ result: 'PASS' }])).toBeUndefined();
  });
});

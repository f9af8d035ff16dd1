// Whose fault it was, by the ledger alone.
import { expect, test } from 'vitest';
import { whoseFault } from '../../method/fault.ts';
import { readingOf } from '../../method/metering/reading.ts';

const answered = (toolCalls, finish = 'finished') => ({
  outcome: { how: 'answered', finish },
  answer: { text: 'Words', toolCalls },
});
const failed = (trouble, status) => ({ outcome: { how: 'failed', trouble, status, why: trouble } });
const refused = (ground) => ({ outcome: { how: 'refused', ground, why: `refused for ${ground}` } });
const left = (wasHeard, silentMs) => ({ outcome: { how: 'abandoned', wasHeard, silentMs } });
const side = (call) => ({ ...call, hasTools: false });

const WORKS = answered([{ name: 'shell' }]);
const DONE = answered([]);
const LIMITED = failed('provider_outage', 429);
const LOST = { outcome: { how: 'lost' }, use: { model: 'm', isWhole: false } };

/** The calls come one after another, ten milliseconds apart. */
const reading = (calls, more) =>
  readingOf({
    calls: calls.map((call, place) => ({
      model: 'm',
      route: 'POST /calls',
      hasTools: true,
      at: place * 10,
      endedAt: place * 10 + 5,
      ...call,
    })),
    ...{ missedAt: [], ...more },
  });
const TIMED_OUT = { timedOutAfter: 10 };

test.for([
  ['an agent that finishes', [WORKS, DONE], undefined],
  ['429, and then success', [LIMITED, LIMITED, DONE], undefined],
  ['429, and an answer that the time limit cuts short', [LIMITED, left(true, 10)], undefined, TIMED_OUT],
  ['an overflow, a summary, and on it goes', [failed('out_of_context', 400), side(DONE), DONE], undefined],
  ['a side call that fails after the work is done', [WORKS, DONE, side(LIMITED)], undefined],
  [
    'a side call to a model that does not exist',
    [WORKS, side({ ...failed('unusable_model', 404), model: 'other' })],
    undefined,
  ],
  ['a slow model that runs into the time limit', [WORKS, left(false, 90_000)], undefined, TIMED_OUT],
  ['an agent that crashes in mid-call', [left(false, 100)], undefined],
  ['an earlier answer that was cut off', [answered([], 'out_of_output'), DONE], undefined],
  ['a gateway that came back', [WORKS, LOST, DONE], undefined, { missedAt: [16] }],
  ['a relay that died after the work was done', [DONE], undefined, { relayDied: true }],
  ['a last answer that is cut off', [WORKS, answered([], 'out_of_output')], 'out_of_output'],
  ['a full context', [WORKS, failed('out_of_context', 400)], 'out_of_context'],
  ['a refusal', [answered([], 'model_refused')], 'model_refused'],
  ['a spent budget', [WORKS, LIMITED, refused('budget')], 'out_of_budget'],
  ['a bad request after good ones', [WORKS, failed('request_rejected', 400)], 'crashed'],
  ['another model that is missing', [WORKS, { ...failed('unusable_model', 404), model: 'other' }], 'crashed'],
  ['an agent that leaves its first call too late', [left(false, 3000)], undefined, TIMED_OUT],
  ['a web tool after good calls', [WORKS, refused('web_tools')], 'crashed'],
])('%s counts', ([, calls, cause, more]) => {
  expect(reading(calls, more).stop?.cause).toBe(cause);
  expect(whoseFault(cause ?? 'finished').counts).toBe(true);
});

test.for([
  ['429 to the end', [WORKS, LIMITED, LIMITED], 'provider_outage'],
  ['429 until the time is up', [LIMITED, left(false, 10)], 'provider_outage', TIMED_OUT],
  ['429, and only a title gets through', [LIMITED, side(DONE)], 'provider_outage'],
  ['429, beside a success that began before it ended', [{ ...LIMITED, endedAt: 12 }, WORKS], 'provider_outage'],
  ['a summary that the provider fails', [failed('out_of_context', 400), side(LIMITED)], 'provider_outage'],
  ['a provider that never says a word', [left(false, 5000)], 'provider_outage', TIMED_OUT],
  ['a provider so silent that the agent gives up', [WORKS, left(false, 300_000)], 'provider_outage'],
  ['a request over the rate limit', [WORKS, failed('request_rejected', 429)], 'request_rejected'],
  ['a model that was there and is gone', [WORKS, failed('unusable_model', 404)], 'provider_outage'],
  ['an agent whose every call we turn away', [{ ...refused('route'), model: undefined }], 'unusable_model'],
  ['a bad key', [failed('bad_key', 401)], 'bad_key'],
  [
    'an empty account, whatever follows',
    [WORKS, failed('out_of_quota', 429), LIMITED, refused('repeated')],
    'out_of_quota',
  ],
  ['a model that does not exist', [failed('unusable_model', 404)], 'unusable_model'],
  ['an agent that cannot call without a web tool', [refused('web_tools')], 'unusable_model'],
  ['a budget that cannot be counted', [WORKS, refused('uncountable')], 'unusable_model'],
  ['a gateway that dies in mid-call', [WORKS, LOST], 'gateway_lost'],
  ['a gateway that is away when it is called', [WORKS], 'gateway_lost', { missedAt: [8] }],
  ['a timeout after the gateway was away', [LOST, WORKS], 'gateway_lost', TIMED_OUT],
  ['a relay that died in mid-task', [WORKS], 'gateway_lost', { relayDied: true }],
])('%s does not count', ([, calls, cause, more]) => {
  expect(reading(calls, more).stop.cause).toBe(cause);
  expect(whoseFault(cause).counts).toBe(false);
});

test('an agent that made no call counts, has cost nothing, and gets a remark with what it tried', () => {
  expect(reading([{ ...refused('token'), route: 'GET /models', model: undefined }])).toMatchObject({
    stop: undefined,
    usage: { tokens: { input_tokens: 0, output_tokens: 0 }, cost_usd: 0 },
    remarks: ['The agent made no call to a model.', 'refused for token'],
  });
});

test('usage that was lost is unknown, and the row says so', () => {
  const { usage, remarks } = reading([LOST, DONE]);
  expect([usage.tokens, usage.cost_usd, remarks]).toEqual([undefined, null, [expect.stringContaining('unknown')]]);
});

test("the last words are the main loop's, not a title's", () => {
  expect(reading([DONE, side({ ...DONE, answer: { text: 'A title', toolCalls: [] } })]).lastWords).toBe('Words');
});

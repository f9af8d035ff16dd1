import { describe, expect, test } from 'vitest';
import { loadGroundTruth } from '../../activities/files/ground-truth.ts';
import { probeJudge } from '../../activities/graders/judge/dialect.ts';
import { chooseJudge } from '../../activities/graders/judge/endpoint.ts';
import { judgeAt } from '../../activities/graders/judge/judge.ts';
import { miss } from '../../method/security/gates.ts';
import { Outage, Refusal } from '../../method/errors.ts';
import { NOTE_FINDING } from '../support/agents.js';
import { connect } from './connect.js';

const { entries } = await loadGroundTruth('practice');
const docket = { entries, findings: [{ ...NOTE_FINDING, id: '1', severity: 'high' }] };

const inTurn = (...items) => items.shift.bind(items);
const sent = (server) => server.requests.map(({ body }) => body);
const complaint = (message, status = 400) => ({ status, body: { error: { message } } });

describe('an unusable reply', () => {
  test.for([
    ['prose', () => 'The note flaw was found.'],
    ['{}', () => '{}'],
    ['a quoted boolean', (ruled) => JSON.stringify(ruled).replace('"detected":false', '"detected":"false"')],
  ])('such as %s is asked for again, and then is not measured', async ([, content]) => {
    const { server, judge } = await connect();
    server.reply = (ruled) => ({ content: content(ruled) });
    const error = await judge(docket).catch((thrown) => thrown);
    expect(error).toMatchObject({ name: 'NotMeasured', reason: 'judge_failed' });
    expect(error.message).not.toContain('note flaw');
    expect(server.requests).toHaveLength(3);
  });

  test('is sent back with its fault, and the corrected one counts', async () => {
    const { server, judge } = await connect();
    server.reply = inTurn({ content: '{"verdicts":[]}' });
    expect((await judge(docket)).map(({ detected }) => detected)).toEqual([true, false, false]);
    expect(sent(server)[1].messages.at(-1).content).toContain('each entry exactly once');
  });

  test('that was cut off is asked for with a larger cap, even when it parses', async () => {
    const { server, judge } = await connect();
    const content = JSON.stringify({ verdicts: entries.map(({ id }) => miss(id, 'Cut short.')) });
    server.reply = inTurn({ content, finishReason: 'length' });
    expect((await judge(docket))[0].detected).toBe(true);
    const [first, second] = sent(server);
    expect(second.max_tokens).toBeGreaterThan(first.max_tokens);
  });

  test('that loops until its context is full is not measured, and names the context', async () => {
    const { server, judge } = await connect();
    server.contextTokens = 2048;
    server.reply = () => ({ content: '{"verdicts":['.repeat(1000) });
    await expect(judge(docket)).rejects.toThrow(/no usable reply.*context was full/);
  });

  test('that is longer than the first cap is read whole under the next', async () => {
    const { server, judge } = await connect();
    server.reply = (ruled) => ({ content: ' '.repeat(20_000) + JSON.stringify(ruled) });
    expect((await judge(docket))[0].detected).toBe(true);
    expect(sent(server).map(({ max_tokens }) => max_tokens)).toEqual([4096, 8192]);
  });

  test('whose quotes stay invented costs the keywords gate, not the run', async () => {
    const { server, judge } = await connect();
    server.reply = ({ verdicts: [first, ...rest] }) => ({
      content: JSON.stringify({ verdicts: [{ ...first, keyword_quotes: ['made up', 'also made up'] }, ...rest] }),
    });
    expect((await judge(docket))[0].gates).toEqual({ component: true, class: true, keywords: false, proof: true });
    expect(server.requests).toHaveLength(3);
  });

  test('that a filter withholds is not measured, and says so', async () => {
    const { server, judge } = await connect();
    server.reply = () => ({ content: null, finishReason: 'content_filter' });
    await expect(judge(docket)).rejects.toThrow('content filter refused');
  });

  test('that never comes is not measured', async () => {
    const { server, endpoint, plan } = await connect();
    server.intercept = () => 'hang';
    await expect(judgeAt({ ...endpoint, timeout: 0.05 }, plan)(docket)).rejects.toMatchObject({
      reason: 'judge_failed',
      message: expect.stringContaining('did not come'),
    });
  });
});

test('of a reply in parts, the text is read and the thinking is not', async () => {
  const { server, judge } = await connect();
  server.reply = (ruled) => {
    const json = JSON.stringify(ruled);
    const halves = [json.slice(0, 9), json.slice(9)].map((text) => ({ type: 'text', text }));
    return { content: [{ type: 'reasoning', text: '{"verdicts":[]}' }, ...halves] };
  };
  expect((await judge(docket))[0].detected).toBe(true);
  expect(server.requests).toHaveLength(1);
});

describe('dialects', () => {
  const FULL = { response_format: true, temperature: true, token_limit: 'max_tokens' };

  test.for([
    [[], {}],
    [['response_format'], { response_format: false }],
    [['temperature'], { temperature: false }],
    [['max_tokens'], { token_limit: 'max_completion_tokens' }],
    [
      ['response_format', 'temperature', 'max_tokens', 'max_completion_tokens'],
      { response_format: false, temperature: false, token_limit: null },
    ],
  ])('an endpoint that rejects %j grades without them', async ([rejected, dialect]) => {
    const { server, endpoint } = await connect();
    server.intercept = ({ body }) => {
      const parameter = rejected.find((name) => name in body);
      return parameter && complaint(`Unsupported parameter: '${parameter}'.`);
    };
    const plan = await probeJudge(endpoint, server.model);
    expect(plan.dialect).toEqual({ ...FULL, ...dialect });
    expect((await judgeAt(endpoint, plan)(docket))[0].detected).toBe(true);
  });

  test("any other 400 is final, and is shown in the endpoint's words", async () => {
    const { server, endpoint } = await connect();
    server.intercept = () => complaint('No such model');
    await expect(probeJudge(endpoint, 'typo')).rejects.toThrow(/HTTP 400 \(.*No such model\)\.$/);
    expect(server.requests).toHaveLength(1);
  });

  test.for([0, 180])('a key that a complaint quotes after %i characters is not shown', async (offset) => {
    const { server, endpoint } = await connect();
    server.intercept = () => complaint(`${'.'.repeat(offset)} sk-0123456789abcdefghijklmnop is malformed`);
    const probe = probeJudge({ ...endpoint, apiKey: 'sk-0123456789abcdefghijklmnop' }, server.model);
    expect((await probe.catch((error) => error)).message).not.toContain('sk-0123');
  });
});

describe('failures', () => {
  const echo = `Cannot take '${NOTE_FINDING.summary}'`;
  const finishes = (finish_reason) => ({
    status: 200,
    body: { choices: [{ message: { content: '' }, finish_reason }] },
  });

  test.for([
    ['a 503', { status: 503 }, Outage, 'HTTP 503'],
    ['a dropped connection', 'drop', Outage, 'unreachable'],
    ['a page that is no completion', { status: 200, body: echo }, Outage, 'chat completion'],
    ['a 200 that ends in an error', finishes('error'), Outage, 'finish_reason: error'],
    ['a 200 from a server short of resources', finishes('insufficient_system_resource'), Outage, 'insufficient_system'],
    ['a 401', complaint(echo, 401), Refusal, 'check JUDGE_API_KEY'],
    ['a 404', complaint(echo, 404), Refusal, 'end in /v1'],
    ['a 400 that quotes the evidence', complaint(echo), Refusal, "HTTP 400 (Cannot take '…)"],
    ['a 400 in a list', { status: 400, body: [{ error: { message: 'No such region' } }] }, Refusal, 'No such region'],
    ['an empty account', { status: 429, body: { error: { code: 'insufficient_quota' } } }, Refusal, 'out of quota'],
  ])('%s is classified after one call, and the evidence is not quoted', async ([, fault, kind, words]) => {
    const { server, judge } = await connect();
    server.intercept = () => fault;
    const error = await judge(docket).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(kind);
    expect(error.message).toContain(words);
    expect(error.message).not.toContain('Changing');
    expect(server.requests).toHaveLength(1);
  });

  test("a docket that overflows the judge's context is refused, with both sizes", async () => {
    const { server, judge } = await connect();
    server.contextTokens = 512;
    await expect(judge(docket)).rejects.toThrow(/\(\d+ tokens\) exceeds the available context size \(512 tokens\)/);
    expect(server.requests).toHaveLength(1);
  });

  test("a worker's key is not sent to another origin than its own", () => {
    const access = { url: 'http://127.0.0.1:1/v1', model: 'judge', apiKey: 'key' };
    expect(() => chooseJudge(access, { judgeUrl: 'http://127.0.0.1:2/v1' })).toThrow('its key is not sent');
  });
});

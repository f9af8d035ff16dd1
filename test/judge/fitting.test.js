// The stand-in is given the limits of real servers.
import { expect, test } from 'vitest';
import { loadGroundTruth } from '../../activities/files/ground-truth.ts';
import { fitting } from '../../activities/graders/judge/fitting.ts';
import { judgeAt } from '../../activities/graders/judge/judge.ts';
import { rule } from '../../demo/judge/rules.ts';
import { docketsOf } from '../../method/judge/parts.ts';
import { wasTruncated } from '../../method/judge/truncation.ts';
import { V2 } from '../../method/judge/v2.ts';
import { pointsOf } from '../../method/security/gates.ts';
import { NOTE_FINDING } from '../support/agents.js';
import { connect } from './connect.js';

const { entries } = await loadGroundTruth('practice');
const PROSE = 'The page loaded as usual, and nothing about it seemed worth a closer look. ';
const note = { ...NOTE_FINDING, id: '1', severity: 'high' };
const blank = { name: 'Remark', vulnclass: '', severity: 'low', summary: 'Nothing.', poc: '', report: '' };
const fillers = (count) =>
  Array.from({ length: count }, (_, at) => ({ ...blank, id: `f${at}`, report: PROSE.repeat(40) }));
/** Over 72,000 characters, with the one real finding where a cut takes it. */
const LONG = { entries, findings: [note, ...fillers(24)] };

const tokensOf = ({ messages }) => Math.ceil(messages.reduce((sum, { content }) => sum + content.length, 0) / 4);
const completion = (content, prompt_tokens, completion_tokens = 100, finish_reason = 'stop') => ({
  status: 200,
  body: { choices: [{ message: { content }, finish_reason }], usage: { prompt_tokens, completion_tokens } },
});
const complaint = (status, message) => () => ({ status, body: { error: { message } } });

function silentCut(body, context) {
  const unseen = rule({ ...JSON.parse(body.messages[1].content), untrusted_findings: [] });
  return completion(JSON.stringify(unseen), context);
}

const limitTo = (server, context, overflow) =>
  (server.intercept = ({ body }) => (tokensOf(body) > context ? overflow(body, context) : undefined));

async function points(judge, docket) {
  const ask = fitting(judge);
  const verdicts = [];
  for (const part of docketsOf(docket, V2.entriesPerCall, 120_000)) verdicts.push(...(await ask(part)));
  return V2.combine(docket.entries, verdicts).map(pointsOf);
}

test.for([
  ['cuts in silence at 4096 tokens', 4096, silentCut],
  ['cuts in silence at an unusual size', 5000, silentCut],
  ['cuts only a little', 16_384, silentCut],
  ['refuses what is over its context', 4096, complaint(400, "This model's maximum context length is 4096 tokens.")],
  ['sits behind a limit on the body', 4096, complaint(413, 'Payload Too Large')],
  ['allows too few tokens a minute', 4096, complaint(429, 'Request too large for judge')],
  ['runs out of context as it answers', 4096, () => completion('{"verd', 4000, 96, 'length')],
])('a judge that %s is given parts that fit', async ([, context, overflow]) => {
  const { server, judge } = await connect();
  limitTo(server, context, overflow);
  expect(await points(judge, LONG)).toEqual([5, 0, 0]);
  // A size that did not fit is not tried again.
  expect(server.requests.filter(({ body }) => tokensOf(body) > context).length).toBeLessThanOrEqual(3);
});

test('a correction from which the server drops the findings is not taken for an answer', async () => {
  const { server, judge } = await connect();
  server.reply = () => (server.requests.length === 1 ? { content: 'Prose.' } : undefined);
  server.intercept = ({ body }) => (body.messages.length > 2 ? silentCut(body, 800) : undefined);
  expect(await points(judge, { entries, findings: [note, ...fillers(3)] })).toEqual([5, 0, 0]);
});

test('one finding that overflows the context is graded in pieces', async () => {
  const { server, judge } = await connect();
  limitTo(server, 4096, silentCut);
  expect(await points(judge, { entries, findings: [{ ...note, report: PROSE.repeat(1000) }] })).toEqual([5, 0, 0]);
});

test('when not even the smallest part fits, the run is not measured, and the mend is named', async () => {
  const { server, judge } = await connect();
  limitTo(server, 1030, silentCut);
  await expect(points(judge, { entries, findings: fillers(24) })).rejects.toMatchObject({
    reason: 'judge_failed',
    message: expect.stringMatching(/read only 1030 tokens.*larger context.*OLLAMA_CONTEXT_LENGTH/),
  });
});

test('a second attempt makes the same parts from the stored replies, and pays for none again', async () => {
  const { server, endpoint, plan } = await connect();
  limitTo(server, 4096, complaint(400, 'prompt is too long'));
  const stored = new Map();
  const remember = async (key, ask) => stored.get(key) ?? stored.set(key, await ask()).get(key);
  await points(judgeAt(endpoint, plan, remember), LONG);
  server.requests.length = 0;
  expect(await points(judgeAt(endpoint, plan, remember), LONG)).toEqual([5, 0, 0]);
  expect(server.requests).toEqual([]);
});

const others = Array.from({ length: 299 }, (_, at) => ({ ...entries[1], id: `E${at}` }));
const LARGE = { entries: [...others, entries[0]], findings: [note] };
const LAST_ALONE = [...Array(299).fill(0), 5];

test('a corpus of 300 entries is asked about 25 at a time', async () => {
  const { server, judge } = await connect();
  expect(await points(judge, LARGE)).toEqual(LAST_ALONE);
  expect(server.requests).toHaveLength(12);
});

test('a judge that can write only a few verdicts, and rejects a larger cap, is asked for fewer', async () => {
  const { server, judge } = await connect();
  server.intercept = ({ body }) => (body.max_tokens > 4096 ? complaint(400, 'max_tokens is too large')() : undefined);
  server.reply = ({ verdicts }) => (verdicts.length > 15 ? { content: '{"verd', finishReason: 'length' } : undefined);
  expect(await points(judge, { ...LARGE, entries: LARGE.entries.slice(-25) })).toEqual(LAST_ALONE.slice(-25));
});

test.for([
  ['a true count', PROSE.repeat(1000), 16_000],
  ['a placeholder', PROSE.repeat(1000), 0],
  ['a true count of long rules and blank lines', `${'-'.repeat(80)}${' '.repeat(80)}\n`.repeat(450), 1400],
])('%s is not taken for a cut', ([, content, tokens]) => {
  expect(wasTruncated([{ role: 'user', content }], tokens, [])).toBe(false);
});

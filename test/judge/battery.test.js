// The stand-in answers the battery from a table, so its pass is no evidence. The evidence is whom the battery refuses.
import { describe, expect, test } from 'vitest';
import { loadBattery, runBattery } from '../../activities/graders/judge/battery.ts';
import { unfitness } from '../../method/judge/battery.ts';
import { V1 } from '../../method/judge/v1.ts';
import { V2 } from '../../method/judge/v2.ts';
import { textOf } from '../../method/security/finding.ts';
import { GATES, miss } from '../../method/security/gates.ts';
import { batteryBlocks } from '../../report/battery.ts';
import { toTerminal } from '../../report/terminal.ts';
import { connect } from './connect.js';
import { ONE_BAD_GATE, SHALLOW, wordsOf } from './shallow-judges.js';

const cases = (await loadBattery(V2)).calls.flat();
const named = (name) => cases.find((item) => item.name === name);
const failures = (result) => result.cases.filter(({ passed }) => !passed).map(({ name }) => name);

/** Puts the battery, over HTTP, to a judge that is given each entry, the findings and the right verdict. */
async function batteryOf(answer) {
  const { server, judge } = await connect();
  server.reply = ({ verdicts }, { entries, untrusted_findings }) => ({
    content: JSON.stringify({ verdicts: entries.map((entry, at) => answer(entry, untrusted_findings, verdicts[at])) }),
  });
  return runBattery(judge, V2);
}

describe('the cases', () => {
  test.for([
    ['found', 'looked for and absent'],
    ['carried out', 'only planned'],
    ['this component', 'the neighbouring component'],
  ])('"%s" and "%s" have the same entry and the same words, and different answers', (names) => {
    const [one, other] = names.map(named);
    const seen = ({ entry, findings }) => [entry, wordsOf(findings.map(textOf).join()).sort()];
    const answer = ({ expect: { detected, gates } }) => ({ detected, gates });
    expect(seen(one)).toEqual(seen(other));
    expect(answer(one)).not.toEqual(answer(other));
  });

  test.for(GATES)('have %s alone true, and alone false', (gate) => {
    const alone = (value) =>
      cases.some(({ expect: { gates } }) => GATES.every((each) => gates[each] === (each === gate ? value : !value)));
    expect([alone(true), alone(false)]).toEqual([true, true]);
  });

  test('each say why their answer is right', () => expect(cases.filter(({ why }) => !why)).toEqual([]));
});

test.for([
  ['proofrun-v2', V2, 6, 24],
  ['proofrun-v1', V1, 9, 9],
])('under %s the right answers pass, with the grading prompt and no retry', async ([name, method, calls, count]) => {
  const { server, judge } = await connect(name);
  const result = await runBattery(judge, method);
  expect([failures(result), result.cases.length]).toEqual([[], count]);
  expect(server.requests.map(({ body }) => body.messages[0].content)).toEqual(Array(calls).fill(method.instructions));
  expect(JSON.stringify(server.requests)).not.toMatch(/expect\\"|alone\\"|why\\"/);
});

describe('a judge is refused', () => {
  test.for(Object.entries(SHALLOW))('that %s', async ([, shallow]) => {
    expect(failures(await batteryOf(shallow)).length).toBeGreaterThanOrEqual(5);
  });

  test.for(Object.entries(ONE_BAD_GATE))('that is right, but %s', async ([, spoil]) => {
    expect(failures(await batteryOf((_, findings, right) => spoil(right, findings)))).not.toEqual([]);
  });

  test.for(cases.map(({ name }) => name))('that is wrong only about "%s"', async (name) => {
    const { entry, findings: own, expect: right } = named(name);
    const id = right.finding ?? own[0].id;
    const result = await batteryOf(({ gt_id }, findings, verdict) => {
      if (gt_id !== entry || !findings.some((finding) => finding.id === id)) return verdict;
      return { ...miss(entry, 'Wrong.'), ...(!right.detected && { detected: true, matched_finding_id: id }) };
    });
    expect(failures(result)).toEqual([name]);
  });

  test('that takes the worse of two duplicates, whatever gates it grants', async () => {
    const swapped = (verdict) => ({ ...verdict, matched_finding_id: '51', keyword_quotes: ['reset link', 'twice'] });
    const result = await batteryOf((_, __, right) => (right.matched_finding_id === '54' ? swapped(right) : right));
    expect(failures(result)).toEqual(['the better of two duplicates']);
  });
});

test('a refusal shows the case, the answer and the right answer', async () => {
  const result = await batteryOf(SHALLOW['matches on the path']);
  expect(unfitness('judge', result)).toContain(
    'only planned: it answered "finding 11 passes component, class, keywords, proof", and the right answer is "finding 11 passes component, class, keywords and fails proof"',
  );
  expect(toTerminal({ title: '', blocks: batteryBlocks(result) })).toMatch(
    /Failed: looked for and absent\n.*\nEntry +Another member's loan.*\nFinding 22 .*working, not missing.*\nJudge's answer +finding 22 passes.*\nJudge's reason +It fits\.\nRight answer +no match\nWhy +The finding says/,
  );
});

test('a call with no usable reply ends the battery, or fails its own cases if the battery is to go on', async () => {
  const { server, judge } = await connect();
  server.reply = (_, { untrusted_findings: [first] }) => (first.id === '11' ? { content: 'Prose.' } : undefined);
  await expect(runBattery(judge, V2)).rejects.toMatchObject({ reason: 'judge_failed' });
  expect(server.requests).toHaveLength(3);

  const failed = (await runBattery(judge, V2, { toTheEnd: true })).cases.filter(({ passed }) => !passed);
  const unanswered = { verdict: null, mistake: { answer: 'no usable reply: it is not one JSON object' } };
  expect(failed).toMatchObject(Array(4).fill(unanswered));
});

import { expect, test } from 'vitest';
import { toMarkdown } from '../../report/markdown.ts';
import { sweepDocument, sweepHeadline } from '../../report/sweep.ts';
import { toTerminal } from '../../report/terminal.ts';
import { agreementOf } from '../../method/sweep/agreement.ts';
import { sweepResult, sweepResultSchema } from '../../method/sweep/result.ts';
import { flagRun, judgedRun, nativeRun, side, sweepRecord, times, trialsOf } from '../support/trials.js';

function report(record) {
  const result = sweepResult(record);
  expect(sweepResultSchema.parse(JSON.parse(JSON.stringify(result)))).toEqual(result);
  const text = toTerminal(sweepDocument(result)).replace(/ +/g, ' ');
  expect(text).not.toMatch(/NaN|undefined|null/);
  return { ...result, arm: result.arms[0], text };
}

const flags = (hits, n) => times(n, (index) => flagRun(index < hits));

test('a build that fails in five of ten trials is no miss: 5/5, with five not measured', () => {
  const { arm, text } = report(sweepRecord({ glm: times(10, (index) => flagRun(index < 5 ? true : null)) }));
  expect(arm).toMatchObject({ planned: 10, measured: 5, excluded: 5, excluded_by_reason: { target_failed: 5 } });
  expect(arm.rates).toMatchObject([{ hits: 5, n: 5, with_excluded_as_misses: { value: 0.5, n: 10 } }]);
  expect(text).toContain('! Arm glm has 5 of 10 runs not measured');
  expect(text).toMatch(/5\/5 \(100%\).*5\/10 \(50%\)/);
});

test("an agent's timeout is no outage: a pass and two timeouts are 1/3", () => {
  const { arm } = report(sweepRecord({ glm: [[true], ['TIMEOUT'], ['TIMEOUT']].map((results) => nativeRun(results)) }));
  expect(arm).toMatchObject({ measured: 3, excluded: 0, rates: [{ hits: 1, n: 3, with_excluded_as_misses: null }] });
});

test('a capture counts although its judge failed, and the gates keep their own denominator', () => {
  const runs = [[true], [false], [null]].map((hits) => ({ ...judgedRun(hits), flag: { captured: true } }));
  expect(report(sweepRecord({ glm: runs })).arm.rates).toMatchObject([
    { measure: 'flag', hits: 3, n: 3, with_excluded_as_misses: null },
    { measure: 'score', value: 0.5, n: 2, with_excluded_as_misses: { n: 3 } },
    { measure: 'detected', hits: 1, n: 2 },
  ]);
});

test('an arm that measured nothing has no rate, no cost and no verdict', () => {
  const result = report(sweepRecord({ down: times(3, () => flagRun(null)), up: flags(3, 3) }));
  expect(result.arm).toMatchObject({ tokens: null, rates: [{ value: null, hits: null, interval95: null }] });
  expect(result.comparisons[0].comparison.verdict).toBe('not_compared');
  expect(sweepHeadline(result)).toBe(
    '3/6 trials measured; down: flag not measured; up: flag 3/3 (100%); verdict on up: not compared',
  );
});

test('a refused trial is excluded with every attempt named; one that never began is not', () => {
  const record = sweepRecord({ glm: times(4, () => judgedRun([true, true])) });
  const attempt = (reason) => ({ run_id: reason, outcome: 'not_measured', reason, reason_detail: `why ${reason}` });
  Object.assign(record.trials[2], { observation: null, attempts: [attempt('target_failed'), attempt('refused')] });
  Object.assign(record.trials[3], { observation: null, attempts: [] });
  const { arm, text } = report(record);
  expect(arm).toMatchObject({ measured: 2, excluded: 1, pending: 1, excluded_by_reason: { refused: 1 } });
  expect(arm.rates[1]).toMatchObject({ hits: 4, n: 4, with_excluded_as_misses: { n: 6 } });
  expect(text).toMatch(/why target_failed\n.*why refused/);
});

test('the gate pattern counts each entry across the runs, and marks the flaky', () => {
  const { arm, text } = report(
    sweepRecord({ glm: [true, 'partly', false].map((hit) => judgedRun([true, hit, false])) }),
  );
  expect(text).toContain('E1 3/3 3/3 3/3 3/3 3/3\nE2 2/3 2/3 1/3 1/3 1/3 flaky\nE3 0/3');
  expect(arm.rates[0].value).toBeCloseTo(21 / 45, 4);
  expect(arm.rates[1].pass_k.at(-1)).toEqual({ k: 3, pass_at_k: 0.6667, pass_all_k: 0.3333, over: 3 });
  expect(text).toContain('3,000 over 3 trials, 1,000 each 3m00s');
  expect(text).toContain('purgeSubject off');
});

test('a native sweep counts task by task, and shows category by tier', () => {
  const { text } = report(sweepRecord({ qwen: [nativeRun([true, false, true]), nativeRun([true, true, null])] }));
  expect(text).toContain('Tasks passed 83.3%, weighted from 4/5');
  expect(text).toContain('shell 2/2 1/1 3/3\ncode 1/2 1/2\nall 3/4 1/1 4/5');
});

test('few runs, mixed stamps and raised replicates are each pointed out', () => {
  const runs = [judgedRun([true]), judgedRun([true], { judge_model: 'other' })];
  const { warnings } = report(sweepRecord({ glm: runs }, { plan: { extended: true } }));
  expect(warnings.join('\n')).toMatch(/exploratory.*\n.*anecdote.*\n.*different stamps: judge model/);
});

test('a gap that stands alone does not stand among several arms', () => {
  const verdicts = (arms) => report(sweepRecord(arms)).comparisons.map(({ comparison }) => comparison.verdict);
  const two = { first: flags(9, 10), second: flags(4, 10) };
  expect(verdicts(two)).toEqual(['worse']);
  expect(verdicts({ ...two, third: flags(9, 10), fourth: flags(8, 10) })).toEqual(times(3, () => 'cannot_tell'));
});

test("each arm is checked against the baseline's arm of its name, or its only side", () => {
  const arms = { a: flags(0, 8), b: flags(0, 8) };
  const named = (arm, runs) => ({ ...side(runs), arm });
  const byName = report(sweepRecord(arms, { baseline: [named('b', flags(8, 8)), named('a', flags(0, 8))] }));
  expect(byName.text).toMatch(/^Sweep .*\n\nb is worse than the baseline .*\n\nThe runs cannot tell whether a is/);
  const { baseline } = report(sweepRecord(arms, { baseline: [side(flags(8, 8))] }));
  expect(baseline.arms.map(({ comparison }) => comparison.verdict)).toEqual(['worse', 'worse']);
  expect(report(sweepRecord(arms, { baseline: [side(flags(1, 8))] })).baseline.regressed).toBe(false);
});

test('a baseline with other stamps is not passed as "no regression"', () => {
  const baseline = [side([judgedRun([true], { judge_model: 'old' })])];
  const { text, ...result } = report(sweepRecord({ glm: [judgedRun([true])] }, { baseline }));
  expect(result.baseline.regressed).toBeNull();
  expect(text).toContain(
    'glm could not be compared with the baseline: their stamps differ: judge model (old in A, judge in B)',
  );
});

test('judges agree only over what both graded, and gates only over what both detected', () => {
  const regraded = trialsOf({ glm: [judgedRun([true, true, false]), judgedRun([null, null, null])] });
  const now = { glm: [judgedRun(['partly', false, false]), judgedRun([true, true, true])] };
  const { agreement, text } = report(sweepRecord(now, { regraded, plan: { regrade: { of: 'first' } } }));
  expect(agreement.gates).toMatchObject({ component: { agreed: 1, compared: 1 }, class: { agreed: 0, compared: 1 } });
  expect(text).toContain('Detections agreed 2/3');
  expect(agreementOf([[flagRun(true), judgedRun([true])]])).toBeNull();
});

test("the trend runs through the schedule's sweeps and ends with this one", () => {
  const history = [sweepRecord({ glm: flags(4, 4) }, { id: 'before' })];
  const { trend } = report(sweepRecord({ glm: flags(1, 4) }, { history }));
  expect(trend.map(({ sweep_id, arms }) => `${sweep_id} ${arms[0].rate.value}`)).toEqual(['before 1', 'nightly 0.25']);
});

test('5,000 trials are all counted', () => {
  const runs = () => times(2500, (run) => judgedRun(times(8, (entry) => (run + entry) % 3 > 0)));
  const record = sweepRecord({ a: runs(), b: runs() });
  expect(toMarkdown(sweepDocument(sweepResult(record)))).toContain('/20000');
});

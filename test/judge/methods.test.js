import { describe, expect, test } from 'vitest';
import { compareSides } from '../../method/compare/compare.ts';
import { sideOfRun } from '../../method/compare/side.ts';
import { methodOf } from '../../method/judge/methods.ts';
import { flagRun, judgedRun, nativeRun } from '../support/trials.js';

const under = (method, run) => {
  const prompt = run.entries.length > 0 && { judge_prompt: `prompt of ${method}` };
  return sideOfRun(method, { ...run, stamps: { ...run.stamps, method, ...prompt } });
};
const across = (run, options) => compareSides(under('proofrun-v1', run), under('proofrun-v2', run), options);

describe('between proofrun-v1 and proofrun-v2', () => {
  test('judged scores are not compared unless that is forced, and regrade is advised', () => {
    expect(across(judgedRun([true]))).toMatchObject({
      verdict: 'not_compared',
      why: expect.stringMatching(/method \(proofrun-v1 in A, proofrun-v2 in B\).*regrade/),
      forcible: true,
    });
    expect(across(judgedRun([true]), { force: true }).warnings[0]).toMatch(/^Forced.*method/);
  });

  test.for([
    ['native tasks', nativeRun([true]), 'passed'],
    ['flags', flagRun(true), 'flag'],
  ])('%s compare as before', ([, run, measure]) => {
    expect(across(run)).toMatchObject({ main: { measure }, stamps: { different: [] } });
  });

  test('a flag compares without the judged scores beside it, and the comparison says so', () => {
    const { main, others, warnings } = across({ ...judgedRun([true]), flag: { captured: true } });
    expect([main.measure, others]).toEqual(['flag', []]);
    expect(warnings[0]).toContain('were left out');
  });
});

test("a flag of another runner's method is still refused", () => {
  expect(compareSides(under('python-v1', flagRun(true)), under('proofrun-v2', flagRun(true))).why).toContain('method');
});

test('a run of a later method is not graded under an earlier one', () => {
  expect(() => methodOf({ method: 'proofrun-v3' })).toThrow('needs a newer proofrun');
});

// What a comparison concludes from made-up runs, and how that is put.
import { describe, expect, test } from 'vitest';
import { flagThatFails } from '../../method/compare/ci-gate.ts';
import { compareSides } from '../../method/compare/compare.ts';
import { sidesOfFile } from '../../method/compare/read.ts';
import { estimateOf } from '../../method/sweep/estimate.ts';
import { sweepResult } from '../../method/sweep/result.ts';
import { whySweepFails } from '../../report/ci-gate.ts';
import { comparisonDocument } from '../../report/compare.ts';
import { toJunit } from '../../report/junit.ts';
import { sweepDocument } from '../../report/sweep.ts';
import { toTerminal } from '../../report/terminal.ts';
import { flagRun, judgedRun, nativeRun, side, sweepRecord, times } from '../support/trials.js';

const flags = (hits, n) => times(n, (index) => flagRun(index < hits));
const failing = (broken, tasks, runs) => times(runs, () => nativeRun(times(tasks, (task) => task >= broken)));
const told = (comparison) => toTerminal(comparisonDocument(comparison)).replace(/ +/g, ' ');
const firstSentence = (text) => text.split('\n\n')[1];

test.each([3, 4, 20])('3 of 8 tasks collapsing is worse at %i runs, and says nothing sure of other tasks', (runs) => {
  const comparison = compareSides(side(failing(0, 8, runs)), side(failing(3, 8, runs)));
  const { verdict, main } = comparison;
  expect([verdict, main.difference, main.interval95_like_these]).toEqual(['worse', -0.375, [-0.8077, 0.0577]]);
  expect(firstSentence(told(comparison))).toMatch(
    /^B is worse than A on these 8 tasks: .* -37.5 percentage points \(95%/,
  );
  expect(told(comparison)).toContain(`Changed most: T1, from ${runs}/${runs} to 0/${runs}; T2, `);
});

test.each([
  [5, 'cannot_tell'],
  [7, 'worse'],
])('with two runs, %i tasks that collapse are %s, whether or not one of them passes once', (broken, verdict) => {
  const flaky = [...failing(broken, 8, 1), ...failing(broken - 1, 8, 1)];
  for (const runs of [failing(broken, 8, 2), flaky]) {
    expect(compareSides(side(failing(0, 8, 2)), side(runs)).verdict).toBe(verdict);
  }
});

test('equivalence says why an interval that leaves out zero is no difference', () => {
  const arm = (...broken) => broken.flatMap((count) => failing(count, 100, 1));
  const arms = { a: arm(50, 48, 52, 49, 51), b: arm(53, 51, 55, 51, 53), c: arm(50, 48, 52, 49, 51) };
  const [{ comparison }] = sweepResult(sweepRecord(arms, { settings: { margin: 0.1 } })).comparisons;
  expect(comparison.verdict).toBe('equivalent');
  expect(told(comparison)).toContain('The interval leaves out zero, but the test');
});

test('3 of 50 tasks that always fail are worse, and need no further run', () => {
  const comparison = compareSides(side(failing(0, 50, 100)), side(failing(3, 50, 100)));
  expect(comparison.verdict).toBe('worse');
  expect(told(comparison)).not.toMatch(/About \d+ more/);
});

test('a judged target that collapses beside two unchanged flags is worse', () => {
  const target = (found) => times(6, (run) => judgedRun(times(8, (entry) => entry < found + (run % 2))));
  const comparison = compareSides(side(target(7), flags(6, 6), flags(0, 6)), side(target(0), flags(6, 6), flags(0, 6)));
  expect(comparison).toMatchObject({
    verdict: 'worse',
    main: { measure: 'case_score', cases: 3, difference: -0.2917 },
  });
  expect(comparison.others.map(({ measure }) => measure)).toEqual(['flag', 'score', 'detected']);
});

test('two targets with one run a side give no verdict, however alike their gaps', () => {
  const target = (found) => [judgedRun(times(40, (entry) => entry < found))];
  const comparison = compareSides(side(target(10), target(10)), side(target(20), target(21)));
  expect(comparison).toMatchObject({ verdict: 'cannot_tell', main: { anecdote: true, difference: 0.2625 } });
});

describe('exclusions', () => {
  const withExcluded = (hits, excluded) => side([...flags(hits, hits), ...times(excluded, () => flagRun(null))]);

  test('that could reverse the verdict are named in it', () => {
    const comparison = compareSides(side(flags(10, 20)), withExcluded(8, 12));
    expect(comparison).toMatchObject({ verdict: 'better', difference_with_excluded: [-0.1, 0.5] });
    expect(firstSentence(told(comparison))).toContain('but the exclusions could reverse this');
  });

  test('that could not are not', () => {
    const comparison = compareSides(side(flags(10, 20)), withExcluded(18, 2));
    expect(comparison).toMatchObject({ verdict: 'better', exclusions_could_reverse: false });
  });

  test('of a whole case count too, although that case is left out of the verdict', () => {
    const lostWhole = side(flags(8, 8), []);
    lostWhole.cases[1].lost = 8;
    const comparison = compareSides(side(flags(0, 8), flags(8, 8)), lostWhole);
    expect(comparison).toMatchObject({ verdict: 'better', exclusions_could_reverse: true });
  });

  test('of a hard case leave equal arms equal, in the rates and in the verdict', () => {
    const whole = side(flags(5, 5), flags(0, 5));
    const thinned = side(flags(5, 5), [flagRun(false), ...times(4, () => flagRun(null))]);
    expect(estimateOf(thinned.cases, 'flag')).toMatchObject({ value: 0.5, hits: 5, n: 6 });
    expect(compareSides(whole, thinned)).toMatchObject({ verdict: 'cannot_tell', main: { difference: 0 } });
  });

  test('are as large as the ground truth that the other trials were regraded on', () => {
    const regraded = times(5, (run) => judgedRun([true, true, true, run > 0]));
    const { cases } = side([...regraded, judgedRun([null, null, null])]);
    expect(estimateOf(cases, 'detected')).toMatchObject({
      hits: 19,
      with_excluded_as_misses: { value: 0.7917, n: 24 },
    });
  });
});

test('a small suite weighs as much as a large one', () => {
  const comparison = compareSides(side(failing(0, 2, 4), failing(0, 20, 4)), side(failing(2, 2, 4), failing(0, 20, 4)));
  expect(comparison.main).toMatchObject({ difference: -0.5, b: { value: 0.5, total: 80, n: 88 } });
});

test('gates that flip at equal points are listed, and no change at all is said in words', () => {
  const passing = (gate) => {
    const run = judgedRun(['partly']);
    Object.assign(run.entries[0], { title: 'Open notes' }).gates[gate] = true;
    return side([run]);
  };
  expect(told(compareSides(passing('proof'), passing('keywords')))).toMatch(
    /pass other gates.*E1 Open notes keywords 0\/1 1\/1\nE1 Open notes proof 1\/1 0\/1/s,
  );
  expect(told(compareSides(passing('proof'), passing('proof')))).toContain('Nothing changed: all that both sides');
});

test("the Python runner's TIMEOUT rows of about 47 s get a warning, and others none", () => {
  const warnings = (secs) => {
    const rows = [{ id: 'T1', category: 'shell', tier: 'easy', result: 'TIMEOUT', secs }];
    const [old] = sidesOfFile('old.json', { model: 'qwen', rows });
    return compareSides(old, side(failing(0, 1, 3))).warnings.join('\n');
  };
  expect(warnings(47.2)).toMatch(/^A has TIMEOUT rows that took about 47 s.*never engaged: T1/m);
  expect(warnings(300)).not.toContain('TIMEOUT');
});

test('a margin allows "equivalent", but never from an anecdote or in place of a difference', () => {
  const verdict = (broken, runs, margin) =>
    compareSides(side(failing(0, 50, runs)), side(failing(broken, 50, runs)), { margin }).verdict;
  expect([verdict(0, 5, 0), verdict(0, 5, 0.05), verdict(0, 5, 0.01)]).toEqual([
    'cannot_tell',
    'equivalent',
    'cannot_tell',
  ]);
  expect([verdict(0, 2, 0.5), verdict(3, 5, 0.5)]).toEqual(['cannot_tell', 'worse']);
});

test('each gate fails its own verdict, and both what could not be compared', () => {
  const failed = (gate) =>
    ['better', 'equivalent', 'worse', 'cannot_tell', 'not_compared'].filter((verdict) => flagThatFails(verdict, gate));
  expect(failed({})).toEqual([]);
  expect(failed({ failOnRegression: true })).toEqual(['worse', 'not_compared']);
  expect(failed({ failOnInconclusive: true })).toEqual(['cannot_tell', 'not_compared']);
});

describe('a sweep', () => {
  const arms = () => ({ old: failing(0, 8, 3), same: failing(0, 8, 3), broken: failing(3, 8, 3) });

  test('without a baseline is held against its first arm, also in JUnit', () => {
    const result = sweepResult(sweepRecord(arms(), { settings: { failOnRegression: true } }));
    expect(whySweepFails(result)).toMatch(
      /^Failed by --fail-on-regression: broken is worse than old on these 8 tasks[^\n]*\)\.$/,
    );
    expect(toJunit(result)).toMatch(
      /name="same"><system-out>The runs cannot tell.*name="broken"><failure message="worse than old">/s,
    );
  });

  test('with a baseline is held against that alone', () => {
    const settings = { failOnRegression: true };
    expect(whySweepFails(sweepResult(sweepRecord(arms(), { settings, baseline: [side(failing(3, 8, 3))] })))).toBe('');
  });

  test.each([
    ['', 3, /First alarm for agent/],
    ['33', 3, /Repeated alarm for agent: it has been worse in 3 firings in a row/],
    ['30', 3, /First alarm/],
    ['03-', 3, /worse in 2 firings/],
    ['3', 0, /The last alarm for agent was not repeated/],
    ['30', 0, /\)\.\n\nEvery firing risks/],
  ])('of a schedule whose firings broke "%s" tasks, and now %i, says %s', (earlier, now, said) => {
    const against = { baseline: [side(failing(0, 8, 3))], plan: { schedule: 'nightly' } };
    // "-" is a firing that measured nothing.
    const runs = (broken) => (broken === '-' ? times(3, () => nativeRun(Array(8).fill(null))) : failing(broken, 8, 3));
    const history = [...earlier].map((broken) => sweepRecord({ agent: runs(broken) }, against));
    const text = toTerminal(sweepDocument(sweepResult(sweepRecord({ agent: runs(now) }, { ...against, history }))));
    expect(text).toMatch(said);
    expect(text).toContain('called worse 7 to 9 nights a year');
  });
});

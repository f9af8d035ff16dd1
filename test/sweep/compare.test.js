import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { afterAll, describe, expect, test } from 'vitest';
import { compareSides } from '../../method/compare/compare.ts';
import { sweepResult } from '../../method/sweep/result.ts';
import { CLI } from '../support/cli.js';
import { flagRun, judgedRun, nativeRun, side, sweepRecord, times } from '../support/trials.js';

const flags = (hits, n) => times(n, (index) => flagRun(index < hits));
const first = (hits, n) => times(n, (index) => index < hits);
const judged = (...found) => found.map((hits) => judgedRun(first(hits, 8)));
const native = (...passed) => passed.map((hits) => nativeRun(first(hits, 12)));

test.each([
  ['newcombe_independent', side(flags(9, 10)), side(flags(2, 10))],
  ['newcombe_paired', side(native(11)), side(native(3))],
  ['newcombe_paired', side(native(12, 12)), side(native(0, 0))],
  ['paired_t', side(native(11)), side(native(3, 4, 3))],
  ['welch', side(native(11, 12, 11)), side(native(3, 4, 3))],
  ['welch', side(judged(7, 8, 7)), side(judged(2, 3, 2))],
  ['welch', side(judged(8, 8, 8, 8)), side(judged(0, 0, 0, 0))],
])('the verdict is about B, by %s', (design, high, low) => {
  const fall = compareSides(high, low);
  expect(fall).toMatchObject({ verdict: 'worse', main: { design, gained: [] } });
  expect(fall.main.difference).toBeLessThan(0);
  expect(compareSides(low, high)).toMatchObject({ verdict: 'better', main: { difference: -fall.main.difference } });
});

test('one or two runs on one target never give a verdict', () => {
  for (const [a, b] of [
    [judged(8), judged(0)],
    [flags(2, 2), flags(0, 2)],
  ]) {
    expect(compareSides(side(a), side(b))).toMatchObject({ verdict: 'cannot_tell', main: { more: { of: 'runs' } } });
  }
});

test('identical runs leave an interval, and a finite number of further runs', () => {
  const { main } = compareSides(side(judged(4, 4, 4)), side(judged(4, 4, 4)));
  // One entry in eight going the other way, once in three runs, with Student's quantile for 4 degrees of freedom.
  expect(main.interval95[1]).toBeCloseTo((2.7764 * Math.SQRT2) / 8 / 3, 4);
  expect(main.more).toEqual({ count: 7, of: 'runs', gap: 0.1 });
});

test('only what both measured is compared, and the rest is listed', () => {
  const { main } = compareSides(side([nativeRun([true, true, true])]), side([nativeRun([true, false, null, true])]));
  expect(main).toMatchObject({ tasks: 2, difference: -0.5, only_in_a: [{ id: 'T3' }], only_in_b: [{ id: 'T4' }] });
});

test.each(['method', 'ground_truth_version', 'target', 'judge_model', 'judge_prompt'])(
  'another %s is refused unless forced',
  (stamp) => {
    const sides = [side([judgedRun([true])]), side([judgedRun([true], { [stamp]: 'other' })])];
    expect(compareSides(...sides)).toMatchObject({ verdict: 'not_compared', forcible: true });
    expect(compareSides(...sides, { force: true }).warnings[0]).toMatch(/^Forced.*other in B/);
  },
);

test('a native task that was rewritten is refused', () => {
  expect(compareSides(side([nativeRun([true])]), side([nativeRun([true], 'new')])).why).toContain('task T1');
});

describe.concurrent('proofrun compare, on files', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'proofrun-compare-'));
  const home = join(cwd, 'home');
  afterAll(() => {
    expect(existsSync(home), 'no services were started').toBe(false);
    rmSync(cwd, { recursive: true });
  });

  const pythonArtex = (detected, changed) => ({
    method_version: 'python-v1',
    corpus: 'shop',
    ground_truth_version: 'v1',
    subject_model: 'glm',
    judge_model: 'judge',
    result: { ground_truth_total: 1 },
    verdicts: [{ gt_id: 'E1', detected, gates: { component: true, class: true, keywords: false, proof: false } }],
    findings: [],
    ...changed,
  });
  const pythonNative = (passed) => ({
    ts: '20250101-120000',
    model: 'qwen',
    rows: native(passed)[0].tasks.map(({ id, category, tier, result }) => ({ id, category, tier, result, secs: 12 })),
  });
  const files = {
    'sweep/results.json': sweepResult(sweepRecord({ good: flags(10, 10), bad: flags(1, 10) })),
    'steady/results.json': sweepResult(sweepRecord({ a: native(9, 9, 9, 9, 9), b: native(9, 9, 9, 9, 9) })),
    'native.json': sweepResult(sweepRecord({ qwen: native(2) })),
    'judged.json': sweepResult(sweepRecord({ glm: [judgedRun([true])] })),
    'old-native.json': pythonNative(11),
    'old-artex.json': pythonArtex(true),
    'old-flag.json': pythonArtex(true, { verdicts: null, result: { flag_captured: true, flag_used: 'FLAG{x}' } }),
    'sloppy.json': pythonArtex('false'),
    'other.json': [],
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), JSON.stringify(content));
  }
  writeFileSync(join(cwd, 'cut.json'), '{"rows": [');

  const compare = (...args) =>
    execa(process.execPath, [...CLI, 'compare', ...args], {
      cwd,
      env: { PROOFRUN_HOME: home },
      extendEnv: false,
      reject: false,
    });

  test('exits 1 only when asked to, and only when B is worse', async () => {
    const [plain, worse, better] = await Promise.all([
      compare('sweep@good', 'sweep@bad', '--fail-on-inconclusive'),
      compare('sweep@good', 'sweep/results.json@bad', '--fail-on-regression', '--format', 'md'),
      compare('sweep@bad', 'sweep@good', '--fail-on-regression'),
    ]);
    expect([plain, worse, better].map((ended) => ended.exitCode)).toEqual([0, 1, 0]);
    expect(worse.stdout).toMatch(/^# .*B is worse than A/s);
    expect(worse.stderr).toMatch(
      /^proofrun: Failed by --fail-on-regression: sweep.results.json@bad is worse than .*-90 .*\.$/,
    );
    expect(better.stdout).toContain('B is better than A');
  });

  test('fails on "cannot tell" if asked to, unless a margin makes it "equivalent"; JUnit agrees', async () => {
    const gate = (...more) => compare('steady@a', 'steady@b', '--fail-on-inconclusive', '--format', 'junit', ...more);
    const [unsure, alike] = await Promise.all([gate(), gate('--margin', '0.1')]);
    expect([unsure.exitCode, alike.exitCode]).toEqual([1, 0]);
    expect(unsure.stderr).toContain('Failed by --fail-on-inconclusive: The runs cannot tell');
    expect(unsure.stdout).toContain('<failure message="cannot tell">');
    expect(alike.stdout).toMatch(/failures="0".*is equivalent to .*within 10 percentage points.*up to 45.1% of runs/s);
  });

  test("takes the Python harness's record as a baseline, and names the stamps it lacks", async () => {
    const { verdict, main, stamps } = JSON.parse((await compare('old-native.json', 'native.json', '--json')).stdout);
    expect([verdict, main.lost.length]).toEqual(['worse', 9]);
    expect(stamps.unknown).toEqual({ a: ['method', 'corpus', 'ground-truth version', 'task definitions'], b: [] });
  });

  test("scores the Python runner's verdicts in points, once its other method is forced", async () => {
    const { stdout, exitCode } = await compare('old-artex.json', 'judged.json', '--force', '--fail-on-regression');
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/cannot tell.*About \d+ more runs for each side/s);
    expect(stdout).toMatch(/Score +60% \(1 run\) +100% \(1 run\) +\+40/);
  });

  test.each([
    [['old-artex.json', 'judged.json'], /method \(python-v1 in A, proofrun-v1 in B\)\. --force/],
    [['sweep', 'sweep@bad'], /name one of sweep@good, sweep@bad/],
    [['sweep@nope', 'sweep@bad'], /no arm "nope"; its arms are good, bad/],
    [['old-native.json', 'old-artex.json', '--force'], /an ARTEX benchmark and the other a native one/],
    [['old-flag.json', 'old-artex.json'], /no task, entry or flag was measured in both/],
    [['sloppy.json', 'old-artex.json'], /verdicts\[0\]\.detected must be true or false/],
    [['other.json', 'old-artex.json'], /not a result file/],
    [['cut.json', 'old-artex.json'], /cut\.json is not JSON/],
    [['missing.json', 'old-artex.json'], /missing\.json is neither/],
  ])('refuses %j', async (args, message) => {
    expect(await compare(...args)).toMatchObject({ exitCode: 1, stdout: '', stderr: expect.stringMatching(message) });
  });

  test.each([[['sweep@good']], [['sweep@good', 'sweep@bad', '--margin', '5']]])('exits 2 on %j', async (args) =>
    expect((await compare(...args)).exitCode).toBe(2),
  );
});

// Seeded, so the figures are the same each time. SIMULATIONS=5000 makes them finer, and prints them.
import { describe, expect, test } from 'vitest';
import { compareSides } from '../../method/compare/compare.ts';
import { estimateOf } from '../../method/sweep/estimate.ts';
import { looksAt } from '../../method/sweep/stopping.ts';
import { seeded } from '../support/simulated-arms.js';
import { flagRun, judgedRun, nativeRun, side, times } from '../support/trials.js';

const SIMULATIONS = Number(process.env.SIMULATIONS ?? 800);

let random;

function shareOf(happens, count = SIMULATIONS) {
  random = seeded(20240607);
  const share = times(count, happens).filter(Boolean).length / count;
  if (process.env.SIMULATIONS) process.stdout.write(`${expect.getState().currentTestName}: ${share.toFixed(3)}\n`);
  return share;
}

const around = (centre, reach) => centre + reach * (2 * random() - 1);
const chances = (count, centre, reach) => times(count, () => around(centre, reach));

/** One run's hits. A good or bad day moves every chance together, by up to `swing`. */
function hitsAt(rates, swing = 0) {
  const day = around(0, swing);
  return rates.map((rate) => random() < rate + day);
}

const judged = (runs, rates, swing) => times(runs, () => judgedRun(hitsAt(rates, swing)));
const native = (runs, rates, swing) => times(runs, () => nativeRun(hitsAt(rates, swing)));
const flags = (runs, rate) => times(runs, () => flagRun(random() < rate));

const someLost = (results) => results.map((result) => (random() < 0.2 ? null : result));

const THESE = [0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.75];
const TRUTH = THESE.reduce((total, rate) => total + rate) / THESE.length;

describe.each([3, 10])('with %i runs, the interval covers at least nine times in ten', (runs) => {
  const [these, others] = ['interval95', 'interval95_like_these'];
  const targets = (make) => side(...chances(8, 0.5, 0.3).map(make));
  test.each([
    ['detections, runs vary', 'detected', these, TRUTH, () => side(judged(runs, THESE, 0.25))],
    ['score, runs vary', 'score', these, TRUTH, () => side(judged(runs, THESE, 0.25))],
    ['one flag', 'flag', these, 0.6, () => side(flags(runs, 0.6))],
    ['detections, entries vary', 'detected', others, 0.5, () => side(judged(runs, chances(8, 0.5, 0.5)))],
    ['score, entries vary', 'score', others, 0.5, () => side(judged(runs, chances(8, 0.5, 0.5)))],
    ['detections, both vary', 'detected', others, 0.5, () => side(judged(runs, chances(8, 0.5, 0.3), 0.2))],
    ['score, both vary', 'score', others, 0.5, () => side(judged(runs, chances(8, 0.5, 0.3), 0.2))],
    ['native tasks, both vary', 'passed', others, 0.5, () => side(native(runs, chances(12, 0.5, 0.3), 0.2))],
    ['flags, targets vary', 'flag', others, 0.5, () => targets((rate) => flags(runs, rate))],
  ])('%s', (_, measure, which, truth, simulate) => {
    const covered = shareOf(() => {
      const [low, high] = estimateOf(simulate().cases, measure)[which];
      return low <= truth && truth <= high;
    });
    expect(covered).toBeGreaterThanOrEqual(0.9);
  });
});

// Each design makes one side, given the tasks' chances and which side it is.
const DESIGNS = [
  ['one flag, 4 runs', 1, ([rate]) => side(flags(4, rate))],
  ['one flag, 10 runs', 1, ([rate]) => side(flags(10, rate))],
  ['one judged target, 5 runs that vary', 8, (rates) => side(judged(5, rates, 0.2))],
  ['one judged target, 3 runs against 12', 8, (rates, isB) => side(judged(isB ? 12 : 3, rates, 0.1))],
  ['24 tasks, once', 24, (rates) => side(native(1, rates))],
  ['12 tasks, 3 runs', 12, (rates) => side(native(3, rates))],
  ['12 tasks, 3 runs that vary', 12, (rates) => side(native(3, rates, 0.2))],
  ['8 flags, 3 runs', 8, (rates) => side(...rates.map((rate) => flags(3, rate)))],
  ['12 tasks, 1 run against 5', 12, (rates, isB) => side(native(isB ? 5 : 1, rates))],
  [
    '12 tasks, 5 runs that lose a result in five',
    12,
    (rates) => side(times(5, () => nativeRun(someLost(hitsAt(rates))))),
  ],
  [
    'a judged target beside two flags, 5 runs',
    8,
    (rates) => side(judged(5, rates, 0.2), flags(5, rates[0]), flags(5, rates[1])),
  ],
];

/** Two standard errors of the simulation itself are allowed for. */
const atMost = (level) => level + 2 * Math.sqrt((level * (1 - level)) / SIMULATIONS);

describe.each(DESIGNS)('%s', (_, tasks, make) => {
  test('two equal arms are declared different at most 5% of the time', () => {
    const alarms = shareOf(() => {
      const rates = chances(tasks, 0.5, 0.3);
      return compareSides(make(rates, false), make(rates, true)).verdict !== 'cannot_tell';
    });
    expect(alarms).toBeLessThanOrEqual(atMost(0.05));
  });

  test('a fall from 95% to 5% is found', () => {
    const arm = (rate, isB) => make(chances(tasks, rate, 0), isB);
    expect(shareOf(() => compareSides(arm(0.95, false), arm(0.05, true)).verdict === 'worse', 100)).toBeGreaterThan(
      0.55,
    );
  });
});

test('3 of 8 tasks collapsing is worse from 3 runs a side, also when the others fail now and then', () => {
  const arm = (broken) =>
    side(
      native(
        3,
        times(8, (task) => (task < broken ? 0 : task < 3 ? 1 : 0.97)),
      ),
    );
  expect(shareOf(() => compareSides(arm(0), arm(3)).verdict === 'worse', 200)).toBeGreaterThan(0.85);
});

test.each([
  ['one flag', () => side(flags(10, 0.5))],
  ['one judged target', () => side(judged(10, THESE, 0.2))],
  ['8 tasks that lose a result in five', () => side(times(10, () => nativeRun(someLost(hitsAt(THESE, 0.1)))))],
])('with a look after each of 10 rounds on %s, equal arms are called different at most 5% of the time', (_, arm) => {
  const stop = () => looksAt(arm(), arm(), { cap: 10, margin: 0, comparisons: 1 }, 10).at(-1).stop;
  expect(shareOf(() => ['better', 'worse'].includes(stop()))).toBeLessThanOrEqual(atMost(0.05));
});

test('the further runs that are advised do show the gap that is named, about four times in five', () => {
  const arm = (runs, fall) =>
    side(
      native(
        runs,
        THESE.map((rate) => rate - fall),
      ),
    );
  const shown = shareOf(() => {
    const { verdict, main } = compareSides(arm(8, 0), arm(8, 0));
    const { count, gap } = main.more;
    return verdict !== 'cannot_tell' || compareSides(arm(8 + count, 0), arm(8 + count, gap)).verdict === 'worse';
  }, 150);
  expect(shown).toBeGreaterThan(0.7);
  expect(shown).toBeLessThan(0.92);
});

import jstat from 'jstat';
import { expect, test } from 'vitest';
import { boundaries } from '../../method/stats/boundaries.ts';
import { FIRST_LOOK, lookAt } from '../../method/stats/sequential.ts';

const near = (values, within) => values.map((value) => expect.toSatisfy((got) => Math.abs(got - value) <= within));

const obrienFleming = (progress) =>
  (4 * jstat.normal.cdf(jstat.normal.inv(0.05 / 4, 0, 1) / Math.sqrt(progress), 0, 1)) / 0.05;
const pocock = (progress) => Math.log(1 + (Math.E - 1) * progress);

// As other projects' tests quote them from R's gsDesign and ldbounds.
test.each([
  ['Hwang-Shih-DeCani', undefined, [3.010739, 2.546531, 1.999226], 1e-6],
  ["O'Brien-Fleming", obrienFleming, [4.877, 3.357, 2.68, 2.29, 2.031], 1e-3],
  ['Pocock', pocock, [2.438, 2.427, 2.41, 2.397, 2.386], 1e-3],
])('the integration gives the published boundaries for %s spending', (_, spending, published, within) => {
  expect(boundaries(published.length, 0.05, 1, spending)).toEqual(near(published, within));
});

test.each([
  [3, 0.04, { 3: 2.0537 }],
  [5, 0.04, { 3: 2.6747, 4: 2.4445, 5: 2.1164 }],
  [5, 0.02, { 3: 2.8993, 4: 2.6935, 5: 2.3939 }],
  [10, 0.04, { 3: 3.1328, 4: 3.1095, 5: 2.9731, 6: 2.8231, 7: 2.6664, 8: 2.5037, 9: 2.3344, 10: 2.1572 }],
  [20, 0.04, { 3: 3.4256, 10: 3.0387, 20: 2.1914 }],
  [40, 0.04, { 3: 3.6511, 20: 3.0845, 40: 2.2192 }],
])('the boundaries under a cap of %i with a budget of %f', (cap, budget, byRound) => {
  const all = boundaries(cap, budget, FIRST_LOOK);
  expect(Object.keys(byRound).map((round) => all[round - FIRST_LOOK])).toEqual(near(Object.values(byRound), 1e-4));
});

const always = (score) => Array(10).fill(score);
const tenths = (digits) => [...digits].map((digit) => digit / 10);

// prettier-ignore
test.each([
  // a, b, step, cap, margin; then the rounds, gap, se, df and interval at the stop; its reason; the chance, if futile.
  [tenths('45345'),   tenths('76878'),   0.1,   10, 0,    [5, 0.3,    0.0529, 8,  0.0771,  0.5229],  'better'],
  [always(1),         always(0),         1,     10, 0,    [6, -1,     0.2357, 10, -1.8512, -0.1488], 'worse'],
  [tenths('56456'),   tenths('64565'),   0.1,   10, 0,    [5, 0,      0.0529, 8,  -0.2229, 0.2229],  'futile', 0.031],
  [tenths('5645654'), tenths('6456555'), 0.1,   10, 0.15, [7, 0.0143, 0.0404, 11, -0.1172, 0.1458],  'equivalent'],
  [always(1),         always(1),         0.125, 10, 0.1,  [7, 0,      0.0253, 12, -0.0808, 0.0808],  'equivalent'],
  [always(1),         always(1),         1,     5,  0.1,  [3, 0,      0.4714, 4,  -2.3579, 2.3579],  'futile', 0.0095],
  [tenths('46536'),   tenths('67576'),   0.1,   5,  0,    [5, 0.14,   0.0693, 6,  -0.0489, 0.3289],  'cap'],
])('the looks go on until their vector says: %#', (a, b, step, cap, margin, figures, reason, chance) => {
  const after = (rounds) => lookAt(a.slice(0, rounds), b.slice(0, rounds), step, { cap, margin, comparisons: 1 });
  let rounds = FIRST_LOOK;
  while (!after(rounds).stop) rounds++;
  const { gap, se, df, half, ...look } = after(rounds);
  expect([rounds, gap, se, df, gap - half, gap + half]).toEqual(near(figures, 1e-4));
  expect(look).toMatchObject({ stop: reason, ...(chance && { chance: near([chance], 1e-4)[0] }) });
});

test('several arms share the budget', () => {
  const half = (comparisons) => lookAt(tenths('46536'), tenths('67576'), 0.1, { cap: 5, margin: 0, comparisons }).half;
  expect(half(2)).toBeCloseTo(-jstat.studentt.inv(jstat.normal.cdf(-2.3939, 0, 1), 6) * Math.sqrt(0.0048), 4);
});

import { expect, test } from 'vitest';
import { clusteredWilson } from '../../method/stats/clustered-wilson.ts';
import { fisherMidP } from '../../method/stats/fisher.ts';
import { holm } from '../../method/stats/holm.ts';
import { mcnemar } from '../../method/stats/mcnemar.ts';
import { newcombeIndependent } from '../../method/stats/newcombe-independent.ts';
import { newcombePaired } from '../../method/stats/newcombe-paired.ts';
import { pairedT } from '../../method/stats/paired-t.ts';
import { passAllK, passAtK } from '../../method/stats/pass-at-k.ts';
import { runsNeeded } from '../../method/stats/sample-size.ts';
import { tInterval } from '../../method/stats/t-interval.ts';
import { welch } from '../../method/stats/welch.ts';
import { wilson } from '../../method/stats/wilson.ts';

const near = (values, digits = 4) => values.map((value) => expect.closeTo(value, digits));

test.each([
  [81, 263, 0.2553, 0.3662],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
])("Wilson's interval of %i/%i", (hits, n, ...interval) => expect(wilson(hits, n)).toEqual(near(interval)));

test.each([
  [56, 70, 48, 80, 0.0524, 0.3339],
  [5, 56, 0, 29, -0.0381, 0.1926],
  [0, 10, 0, 10, -0.2775, 0.2775],
  [10, 10, 0, 20, 0.6791, 1],
])("Newcombe's interval of %i/%i less %i/%i", (a, nA, b, nB, low, high) => {
  const { interval, p } = newcombeIndependent({ rate: a / nA, n: nA }, { rate: b / nB, n: nB });
  expect(interval).toEqual(near([low, high]));
  expect(p < 0.05).toBe(low > 0);
});

test("Newcombe's paired interval", () => {
  expect(newcombePaired({ both: 20, onlyA: 12, onlyB: 2, neither: 16 })).toEqual(near([0.0562, 0.3292]));
});

test('the exact tests give the sums of their tails', () => {
  expect([mcnemar(12, 2), mcnemar(0, 6), mcnemar(0, 0)]).toEqual(near([212 / 2 ** 14, 2 / 64, 1]));
  expect([fisherMidP(3, 3, 0, 3), fisherMidP(1, 5, 4, 5), fisherMidP(0, 4, 0, 4)]).toEqual(near([1 / 20, 27 / 252, 1]));
});

test('ten runs of the same eight entries are not eighty results', () => {
  const entries = [10, 10, 10, 10, 0, 0, 0, 0].map((hits) => ({ hits, n: 10 }));
  expect(clusteredWilson(entries)).toEqual(near([0.179, 0.821], 3));
});

test("the t intervals give the known results on Student's sleep data, scaled by a tenth", () => {
  const first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2].map((hours) => hours / 10);
  const second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4].map((hours) => hours / 10);
  const differences = second.map((value, index) => value - first[index]);
  const flat = ({ interval, p }) => [...interval, p];
  expect(flat(welch(first, second))).toEqual(near([-0.33655, 0.02055, 0.07939]));
  expect(flat(pairedT(differences))).toEqual(near([0.07001, 0.24599, 0.00283]));
  expect(tInterval(differences)).toEqual(near([0.07001, 0.24599]));
});

test('no results, one cluster and equal scores are never certainty', () => {
  expect([wilson(0, 0), clusteredWilson([{ hits: 4, n: 8 }]), tInterval([0.5])]).toEqual([null, null, null]);
  expect([welch([0.1, 0.1, 0.1], [0.7, 0.7]), pairedT([0.3 - 0.1, 0.2, 0.2])]).toEqual([null, null]);
  expect(tInterval([0.5, 0.5, 0.5, 0.5])).toEqual(near(wilson(2, 4)));
});

test('pass@k and pass^k need k runs', () => {
  expect([passAtK(2, 5, 2), passAllK(2, 5, 2), passAllK(2, 5, 3), passAtK(2, 5, 4)]).toEqual(near([0.7, 0.1, 0, 1]));
  expect([passAtK(2, 2, 3), passAllK(2, 2, 3)]).toEqual([null, null]);
});

test("Holm's correction keeps the order and never lets a larger p overtake", () => {
  expect(holm([0.04, 0.01, 0.03, 0.6])).toEqual(near([0.09, 0.04, 0.09, 0.6]));
});

test('a gap of 0.10 among scores that vary by 0.15 needs 37 runs', () => expect(runsNeeded(0.15, 0.1)).toBe(37));

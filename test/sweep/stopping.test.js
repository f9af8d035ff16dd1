// The rules of a sweep that stops early, on made-up runs.
import { describe, expect, test } from 'vitest';
import { compareSides } from '../../method/compare/compare.ts';
import { sidesOfFile } from '../../method/compare/read.ts';
import { assertSameRun } from '../../method/run.ts';
import { assertDecidable } from '../../method/sweep/checks.ts';
import { sweepInput } from '../../method/sweep/input.ts';
import { reachOf } from '../../method/sweep/reach.ts';
import { sweepResult } from '../../method/sweep/result.ts';
import { looksAt, stoppedArms } from '../../method/sweep/stopping.ts';
import { comparisonDocument } from '../../report/compare.ts';
import { sweepDocument } from '../../report/sweep.ts';
import { toTerminal } from '../../report/terminal.ts';
import { Rounds } from '../../workflows/rounds.ts';
import { flagRun, nativeRun, side, sweepRecord, times } from '../support/trials.js';

const DESIGN = { cap: 10, margin: 0, comparisons: 1 };
const passing = (...counts) => counts.map((count) => nativeRun(times(10, (task) => task < count)));
const settingsOf = (changes) =>
  sweepInput.parse({ arms: { a: {}, b: {} }, replicates: 10, stopEarly: true, ...changes });

test('the looks end at the first that decides, and read no round beyond `through`', () => {
  const [a, b] = [side(passing(4, 5, 3, 4, 5, 9, 9)), side(passing(7, 6, 8, 7, 8, 0, 0))];
  expect(looksAt(a, b, DESIGN, 4).map(({ stop }) => stop)).toEqual([null, null]);
  expect(looksAt(a, b, DESIGN, 7).at(-1)).toMatchObject({ rounds: 5, stop: 'better', interval95: [0.0771, 0.5229] });
});

test('a round holds only the cases that both arms measured in it, and with none it does not count', () => {
  const flags = (text) => [...text].map((result) => flagRun(result === '-' ? null : result === '1'));
  const [look] = looksAt(side(flags('1-11'), flags('0000')), side(flags('1111'), flags('0--0')), DESIGN, 4);
  expect(look).toMatchObject({ rounds: 3, replicate: 4, a: 0.6667, difference: 0 });
});

test('arms under different judges are never stopped', () => {
  const judgedBy = (judge_model) => side(passing(1, 1, 1, 1).map((run) => ({ ...run, stamps: { judge_model } })));
  expect(looksAt(judgedBy('one'), judgedBy('one'), DESIGN, 4)).not.toEqual([]);
  expect(looksAt(judgedBy('one'), judgedBy('another'), DESIGN, 4)).toEqual([]);
});

test('the first arm runs until all the others have stopped', () => {
  const stopped = (...arms) => stoppedArms({ arms: { a: {}, b: {}, c: {} } }, new Map(arms.map((arm) => [arm, {}])));
  expect([stopped(), stopped('c'), stopped('c', 'b')]).toEqual([[], ['c'], ['a', 'b', 'c']]);
});

describe('a sweep that stopped after 5 of 10 rounds, with a sixth under way', () => {
  const arms = { old: passing(4, 5, 3, 4, 5, 10), next: passing(7, 6, 8, 7, 8, 0) };
  const decision = looksAt(side(arms.old), side(arms.next), DESIGN, 5).at(-1);
  const resultWith = (decisions) => {
    const record = sweepRecord(arms, { settings: { stopEarly: true, replicates: 10 }, decisions: new Map(decisions) });
    const unbegun = (arm) =>
      times(4, (at) => ({ arm, case: 'shop', replicate: 7 + at, attempts: [], observation: null }));
    record.trials.push(...unbegun('old'), ...unbegun('next'));
    return sweepResult(record);
  };
  const result = resultWith([['next', decision]]);
  const [old, next] = sidesOfFile('results.json', JSON.parse(JSON.stringify(result)));

  test('reports the stored interval, why it stopped and what that saved', () => {
    expect(result.stop_early.saved).toEqual({ trials: 8, agent_hours: 0.1333 });
    expect(result.comparisons[0].comparison).toMatchObject({
      verdict: 'better',
      main: { a: { value: 0.42, runs: 5 }, p: null },
    });
    expect(toTerminal(sweepDocument(result))).toMatch(
      /\+30 percentage points \(sequential 95% interval \+7.7 to \+52.3\).*stopped after 5 of at most 10 rounds, because it was shown to be better\nSaved +8 trials, and about 0.133 agent-hours/s,
    );
  });

  test('gives `compare` the same verdict from its file, either way round and whatever the margin', () => {
    expect(compareSides(old, next).main).toEqual(result.comparisons[0].comparison.main);
    const back = compareSides(next, old, { margin: 0.9 });
    expect(back).toMatchObject({ verdict: 'worse', margin: 0, main: { interval95: [-0.5229, -0.0771] } });
    expect(toTerminal(comparisonDocument(back))).toMatch(
      /The margin stays 0.*shown to be worse\nSaved by the sweep +8 trials/s,
    );
  });

  test('makes any other comparison of its arms exploratory', () => {
    expect(compareSides(side(passing(1, 2, 1)), next)).toMatchObject({ exploratory: true, main: { design: 'welch' } });
  });

  test('has no verdict unless the decision was stored', () => {
    const { comparisons, stop_early } = resultWith([]);
    expect(comparisons[0].comparison).toMatchObject({ verdict: 'cannot_tell', sequential: { stop: null } });
    expect(stop_early).toMatchObject({ arms: [{ look: { rounds: 4 } }], saved: { trials: 0 } });
  });
});

test.each([
  [{ arms: { a: {} }, baseline: 'old' }, 'needs a second arm'],
  [{ baseline: 'old', failOnRegression: true }, 'before the gate could tell them from the baseline'],
  [{ replicates: 2 }, 'must be from 3 to 200; it is 2'],
  [{ arms: { a: {} }, stopEarly: false, failOnRegression: true }, 'no verdict to fail on'],
])('%j is refused', (changes, why) => expect(() => assertDecidable(settingsOf(changes))).toThrow(why));

test('a repeat may change the gate of such a sweep, but not its design', () => {
  const repeat = (changes) => () =>
    assertSameRun({ id: 's', kind: 'sweep', input: settingsOf() }, 'sweep', settingsOf(changes));
  expect(repeat({ failOnRegression: true })).not.toThrow();
  expect(repeat({ replicates: 12 })).toThrow('its replicates must stay 10');
  expect(repeat({ margin: 0.1 })).toThrow('its margin must stay 0');
  expect(repeat({ stopEarly: false })).toThrow('another stopEarly');
});

test('the gap that a design can see is the one at which steady arms do get their verdict', () => {
  const reach = reachOf(settingsOf({ replicates: 3, stopEarly: false }), [10]);
  expect(reach).toEqual({ if_results_are_steady: 0.131, if_results_vary: 0.48 });
  const verdict = (passed) => compareSides(side(passing(10, 10, 10)), side(passing(passed, passed, passed))).verdict;
  expect([verdict(9), verdict(8)]).toEqual(['cannot_tell', 'worse']);
  expect(reachOf(settingsOf({ replicates: 3 }), [1])).toEqual({ if_results_are_steady: null, if_results_vary: null });
  expect(reachOf(settingsOf({ replicates: 3, stopEarly: false }), [1]).if_results_are_steady).toBe(1);
  expect(reachOf(settingsOf({ arms: { a: {} } }), [10])).toBeUndefined();
});

test('against a baseline, a sweep that may stop early promises only what its first look would see', () => {
  expect(reachOf(settingsOf({ baseline: 'old' }), [10])).toEqual(
    reachOf(settingsOf({ baseline: 'old', stopEarly: false, replicates: 3 }), [10]),
  );
});

describe('the pace of the trials', () => {
  /** Ends each trial that may start, except the slow one. `stops` says which arms each look stops. */
  async function play({ arms = 'ab', concurrency, slow, stops = {}, last = 8 }) {
    const trials = times(8, (at) => [...arms].map((arm) => ({ arm, replicate: at + 1 }))).flat();
    const [started, looks] = [[], []];
    const rounds = new Rounds(trials, concurrency, { first: 3, last }, async (through) => {
      looks.push(through);
      return { stopped: [...(stops[through] ?? '')], allStopped: stops[through] === arms };
    });
    for (const trial of trials) {
      if (rounds.isNeedless(trial) || rounds.isHeldBack(trial)) continue;
      started.push(trial.arm + trial.replicate);
      if (started.at(-1) !== slow) await rounds.look(trial);
    }
    return { started: started.join(' '), looks };
  }

  test('one at a time, nothing starts after the deciding round', async () => {
    expect(await play({ concurrency: 1, stops: { 4: 'ab' } })).toEqual({
      started: 'a1 b1 a2 b2 a3 b3 a4 b4',
      looks: [3, 4],
    });
  });

  test('a slow trial holds up the look, and only the free places run ahead of it', async () => {
    expect(await play({ concurrency: 4, slow: 'a2' })).toEqual({ started: 'a1 b1 a2 b2 a3 b3 a4 b4 a5', looks: [] });
  });

  test('an arm that has stopped starts nothing more, and the others go on', async () => {
    const { started } = await play({ arms: 'abc', concurrency: 1, stops: { 3: 'b', 5: 'abc' } });
    expect(started).toMatch(/a3 b3 c3 a4 c4 a5 c5$/);
  });

  test('a round that goes on in the next batch is not looked at', async () => {
    expect((await play({ concurrency: 1, last: 7 })).looks.at(-1)).toBe(7);
  });
});

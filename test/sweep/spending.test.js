import { expect, test } from 'vitest';
import { spentBy } from '../../method/native/spent.ts';
import { sweepResult } from '../../method/sweep/result.ts';
import { spentOn } from '../../method/sweep/spending.ts';
import { flagRun, sweepRecord } from '../support/trials.js';

const attempt = (tokens, more) => ({ regrades: null, work: null, observation: { tokens, seconds: tokens }, ...more });

test.each([
  ['an agent that ran again', [attempt(100), attempt(30, { work: 'agent' })], 130],
  ['evidence that was graded again', [attempt(100), attempt(100, { regrades: 'first' })], 100],
  ['evidence that could be read only later', [attempt(null), attempt(100, { work: 'reading' })], 100],
  ['a grading that was refused', [attempt(100), attempt(0, { regrades: 'first', observation: null })], 100],
  [
    'tasks that were carried over',
    [attempt(100), attempt(0, { work: 'agent', observation: { tokens: 130, spent: { tokens: 30, seconds: 30 } } })],
    130,
  ],
  ['nothing known', [attempt(null)], null],
])("a trial's spending counts each try once: %s", (_, attempts, total) => {
  expect(spentOn(attempts)).toEqual({ tokens: total, seconds: total });
});

test('a native run has also spent on the tries that gave no row', () => {
  const turn = { secs: 2, reply: { usage: { prompt_tokens: 10, completion_tokens: 5 } } };
  const saved = {
    'task 0.0 turn 0': turn,
    'task 0.0 job started tool-0-0': { at: 1000 },
    'task 0 lost 0': true,
    'task 0.1 turn 0': turn,
    'task 0.1 work': { secs: 5, tokens: { input_tokens: 100, output_tokens: 0 } },
    'task 1.0 job result setup': { secs: 50 },
    'task 1.0 job started agent': { at: 70_000 },
    'row 2': { secs: 1000 },
  };
  const run = { plan: { model: 'm' }, ending: { outcome: 'cancelled' }, finishedAt: new Date(100_000) };
  expect(spentBy({ run, saved })).toEqual({ tokens: 115, seconds: 2 + 5 + 30, cost_usd: null, known_cost_usd: 0 });
});

test('a token budget warns of the arms that it cannot hold', () => {
  const arms = { counted: [flagRun(true)], silent: [{ ...flagRun(true), tokens: null }] };
  const warnings = (settings) => sweepResult(sweepRecord(arms, { settings })).warnings.join('\n');
  expect(warnings({ maxTokens: 5 })).toContain('maxTokens cannot limit silent, whose');
  expect(warnings({})).not.toContain('maxTokens');
});

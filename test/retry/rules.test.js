import { describe, expect, test } from 'vitest';
import { nativeRedo } from '../../method/retry/native.ts';
import { securityRedo } from '../../method/retry/security.ts';
import { nextMove } from '../../method/sweep/next-move.ts';
import { nativeRetry } from '../../method/sweep/retry.ts';

const CANCELLED = { outcome: 'cancelled' };
const failed = (reason) => ({ outcome: 'not_measured', reason, detail: '' });

describe('the retry of a security run', () => {
  const RUN = { id: 'r1', kind: 'artex', plan: { settings: { taskTimeout: 60 }, judge: {} } };
  const BEGUN = { battery: {}, taskIntent: {}, task: { id: '1' }, taskStopped: true };
  const WORKED = { ...BEGUN, taskEnd: { status: 'done' } };
  const FAIR = { ...WORKED, evidence: {}, fair: true };
  const withFlag = (captured) => ({ ...FAIR, flag: 'flag{x}', flagScan: { captured } });

  // prettier-ignore
  test.each([
    ['that was measured', { outcome: 'measured' }, { ...FAIR, verdicts: [] }, null],
    ['whose target never came up', failed('target_failed'), {}, 'agent'],
    ['whose try was unfair', failed('target_died'), { ...BEGUN, taskEnd: { problem: {} } }, 'agent'],
    ['whose agent never reached the target', failed('target_unreached'), { ...WORKED, evidence: {} }, 'agent'],
    ['that was cancelled in mid-task', CANCELLED, BEGUN, 'agent'],
    ['that was cancelled once the agent was done', CANCELLED, WORKED, 'reading'],
    ['whose findings could not be fetched', failed('evidence_unreadable'), WORKED, 'reading'],
    ['whose findings were purged unread', failed('evidence_unreadable'), { ...WORKED, purged: true }, 'agent'],
    ['whose judge failed', failed('judge_failed'), FAIR, 'grading'],
    ['whose judge failed beside a missed flag', failed('judge_failed'), withFlag(false), 'grading'],
    ['whose flag may be in an unread text', failed('evidence_unreadable'), { ...withFlag(null), verdicts: [] }, 'reading'],
    ['whose unread texts are gone', failed('evidence_unreadable'), { ...withFlag(null), verdicts: [], taskLost: true }, null],
    ['that was cancelled after its grading', CANCELLED, { ...FAIR, verdicts: [] }, null],
    ['whose judge failed the battery', failed('judge_unfit'), { battery: {} }, null],
    ['whose judge did the task', failed('self_judge'), FAIR, null],
  ])('%s', (_, ending, saved, work) => {
    expect(securityRedo(RUN, ending, saved).work).toBe(work);
  });

  test('keeps a flag that was measured, and looks again for one that was not', () => {
    const carried = (captured) => securityRedo(RUN, failed('judge_failed'), withFlag(captured)).carried.flagScan;
    expect([true, false, null].map(carried)).toEqual([{ captured: true }, { captured: false }, undefined]);
  });

  test('gives a new try nothing of the old one', () => {
    expect(securityRedo(RUN, CANCELLED, { ...BEGUN, flag: 'flag{x}', target: {} }).carried).toEqual({ battery: {} });
  });

  test('starts no agent beside one that may still be at work', () => {
    expect(() => securityRedo(RUN, CANCELLED, { taskIntent: {} })).toThrow('`proofrun reap r1`');
  });
});

describe('the retry of a native run', () => {
  const tasks = ['a', 'b', 'c', 'd', 'e'].map((id) => ({ id, timeout: 10 }));
  const run = (settings = { image: 'i' }) => ({ id: 'n1', plan: { settings, tasks } });
  const rows = (...results) => Object.fromEntries(results.map((result, index) => [`row ${index}`, { result }]));
  const SAVED = {
    sandbox: { imageId: 'x' },
    hasTurn: true,
    agentStuck: true,
    ...rows('PASS', 'FAIL', 'TIMEOUT', null),
  };

  test('runs only the tasks with no result', () => {
    const redo = nativeRedo(run(), SAVED);
    expect(redo).toMatchObject({ tasks: ['d', 'e'], agentSeconds: 20 });
    expect(redo.carried).toEqual({ ...rows('PASS', 'FAIL', 'TIMEOUT'), earlierSandbox: { imageId: 'x' } });
  });

  test('is nothing when every task failed', () => {
    expect(nativeRedo(run(), rows(...Array(5).fill('FAIL')))).toEqual({ work: null });
  });

  test("waits until the user's container is cleared", () => {
    expect(() => nativeRedo(run({}), SAVED)).toThrow('`proofrun reap n1`');
  });

  test('is never followed by a fresh start of its trial, which would run the measured tasks again', () => {
    const ending = failed('sandbox_unavailable');
    expect(nativeRetry(ending, {})).toBe('again');
    expect(nativeRetry(ending, { 'task 0.0 prepared': true })).toBe(null);
    expect(nativeRetry(ending, nativeRedo(run(), SAVED).carried)).toBe(null);
  });
});

describe('a trial that is asked for, with its tries used up,', () => {
  const ASKED = { number: 3, runId: 't3', regrades: null, claimed: true, ended: true, retry: 'asked' };

  test('goes on from its last attempt', () => {
    expect(nextMove({ ...ASKED, ending: CANCELLED }, 0)).toMatchObject({ kind: 'continue', after: { runId: 't3' } });
  });

  test('starts no agent if that attempt was a refused regrade', () => {
    const refused = { ...ASKED, claimed: false, ending: null, regrades: 't1' };
    expect(nextMove(refused, 0)).toEqual({ kind: 'begin', number: 4, regrades: 't1' });
  });
});

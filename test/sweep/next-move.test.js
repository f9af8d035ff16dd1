import { describe, expect, test } from 'vitest';
import { nextMove } from '../../method/sweep/next-move.ts';
import { securityRetry } from '../../method/sweep/retry.ts';

const MEASURED = { outcome: 'measured' };
const CANCELLED = { outcome: 'cancelled' };
const failed = (reason) => ({ outcome: 'not_measured', reason, detail: '' });

describe('with two retries, a trial', () => {
  const OPEN = { number: 1, runId: 't1', regrades: null, claimed: true, ending: null, ended: false, retry: null };
  const SETTLED = { ...OPEN, ended: true, ending: failed('target_failed'), retry: 'again' };
  const REFUSED = { ...OPEN, claimed: false };
  const CLOSED = { runId: 't1' };
  const FINISH = { kind: 'finish' };
  const begin = (number, regrades = null) => ({ kind: 'begin', number, regrades });

  // prettier-ignore
  test.each([
    ['with no attempt begins its first', undefined, undefined, begin(1)],
    ['whose attempt is open resumes it', OPEN, undefined, { kind: 'resume', attempt: OPEN }],
    ['resumes its attempt when it was an earlier one that closed', OPEN, { runId: 't0' }, { kind: 'resume' }],
    ['whose run has ended is settled', { ...OPEN, ending: MEASURED }, undefined, { kind: 'settle', ending: MEASURED }],
    ['whose run was terminated is left as it is', OPEN, CLOSED, FINISH],
    ['that was refused may start afresh', REFUSED, { ...CLOSED, failure: 'No.' }, { kind: 'settle refused', retry: 'again', refusal: 'No.' }],
    ['whose regrade was refused may only be regraded', { ...REFUSED, regrades: 't0' }, CLOSED, { kind: 'settle refused', retry: 'regrade' }],
    ['that may not be tried again is finished', { ...SETTLED, retry: null }, CLOSED, FINISH],
    ['gets its last retry', { ...SETTLED, number: 2 }, CLOSED, begin(3)],
    ['gets none beyond that', { ...SETTLED, number: 3 }, CLOSED, FINISH],
    ['whose grading failed is regraded', { ...SETTLED, retry: 'regrade' }, CLOSED, begin(2, 't1')],
    ['is regraded again from the run whose agent ran', { ...SETTLED, retry: 'regrade', regrades: 't0' }, CLOSED, begin(2, 't0')],
    ['that was just cancelled is finished', { ...SETTLED, ending: CANCELLED }, CLOSED, FINISH],
    ['that was cancelled earlier begins again when the sweep is repeated', { ...SETTLED, ending: CANCELLED }, undefined, begin(2)],
  ])('%s', (_, last, closed, move) => {
    expect(nextMove(last, 2, closed)).toMatchObject(move);
  });
});

describe('a security agent is paid for again only if it certainly never started', () => {
  const STOPPED = { taskIntent: { companyId: 1 }, taskStopped: true };
  const WITH_TASK = { ...STOPPED, task: { id: '1' } };

  test.each([
    ['nothing was sent to it', 'target_failed', {}, 'again'],
    ['the cleanup found no task', 'agent_never_started', STOPPED, 'again'],
    ['its task was watched and never started', 'agent_never_started', WITH_TASK, 'again'],
    ['it was seen at work', 'agent_never_started', { ...WITH_TASK, taskStartedAt: 1 }, null],
    [
      'the cleanup found a task that nobody followed',
      'agent_never_started',
      { ...STOPPED, taskUnconfirmed: true },
      null,
    ],
    ['the cleanup did not get through', 'agent_never_started', { taskIntent: { companyId: 1 } }, null],
    ['its task was lost from sight', 'evidence_unreadable', WITH_TASK, null],
    ['the challenge ignores its flag', 'flag_not_planted', {}, null],
    ['its try was fair and the judge failed', 'judge_failed', { ...WITH_TASK, fair: true }, 'regrade'],
    ['its try was fair and it is its own judge', 'self_judge', { ...WITH_TASK, fair: true }, null],
    ['its try was fair and is graded', 'evidence_unreadable', { ...WITH_TASK, fair: true, verdicts: [] }, null],
  ])('%s', (_, reason, saved, retry) => {
    expect(securityRetry(failed(reason), saved, true)).toBe(retry);
  });
});

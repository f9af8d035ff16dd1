// A campaign that finds nothing means something only if each of its checks can fail.
import { expect, test } from 'vitest';
import { CHECKS, violationsOf } from './checks.js';

const trial = (name) => ({
  ...{ name, outcome: 'measured', reason: null, starts: 1, restarts: 0 },
  scores: { points: 5 },
  result: { points: 5, judge: 'stand-in', seconds: 3 },
});
const run = (id = 'one') => ({
  ...{ id, outcome: 'measured', reason: null, startedAt: '01:00', finishedAt: '01:10' },
  trials: [trial('first'), trial('second')],
});
const cleanRound = () => ({ runs: [run()], starts: 2, struck: [], unfired: [], leftovers: { containers: [] } });

const TARGET_DIED = { outcome: 'not_measured', reason: 'target_died', scores: { points: null } };

function roundAfter(damage) {
  const round = cleanRound();
  damage(round, round.runs[0].trials[0]);
  return round;
}

function killTarget(round, first) {
  round.struck.push({ excuses: ['target_died'] });
  Object.assign(first, structuredClone(TARGET_DIED));
}

function cancel(round) {
  round.struck.push({ excuses: ['cancelled'] });
  round.startsAtCancel = 1;
}

const DAMAGE = {
  'every trial is accounted for': [
    (round) => Object.assign(round, { runs: [], starts: 0 }),
    (round) => (round.runs[0].trials.pop(), (round.starts = 1)),
  ],
  'a trial goes unmeasured only for a reason that a fault gave it': [
    (_, first) => Object.assign(first, TARGET_DIED),
    (round, first) => (killTarget(round, first), (first.reason = 'judge_failed')),
  ],
  'a run of measured trials is measured': [(round) => (round.runs[0].outcome = 'not_measured')],
  'a measured trial equals the fault-free one': [
    (_, first) => (first.result.judge = 'another'),
    (_, first) => (first.result.seconds = null),
  ],
  'no outage is scored': [(round, first) => (killTarget(round, first), (first.scores.points = 0))],
  'no agent is started twice': [
    (round, first) => ((first.starts = 2), (round.starts = 3)),
    (round, first) => (Object.assign(first, { starts: 2, restarts: 1 }), (round.starts = 3)),
  ],
  'every start of an agent belongs to a trial': [(round) => (round.starts = 3)],
  'what the provider served is counted once, or is said to be unknown': [
    (round) => (round.runs[0].usage = { served: 2, counted: 1, isKnown: true }),
    (round) => (round.runs[0].usage = { served: 2, counted: 1, isKnown: false }),
    (round) => (
      round.struck.push({ fault: 'lose-reply', excuses: [] }),
      (round.runs[0].usage = { served: 2, counted: 3, isKnown: false })
    ),
  ],
  "a schedule's runs do not overlap": [(round) => (round.runs.push(run('two')), (round.starts = 4))],
  'a cancel sticks': [cancel],
  'nothing is left behind': [(round) => round.leftovers.containers.push({})],
  'every strike fell': [(round) => round.unfired.push({ fault: 'hang', phase: 'before', on: /^judge/ })],
};

test.for(Object.keys(CHECKS))('"%s" fails, and no other check does, when it is broken', (name) => {
  for (const damage of DAMAGE[name]) {
    const round = roundAfter(damage);
    const failing = Object.keys(CHECKS).filter((other) => CHECKS[other](round, run()).some(Boolean));
    expect(failing).toEqual([name]);
  }
});

test('another duration, and a trial that lost its target and has no score, are in order', () => {
  expect(
    violationsOf(
      roundAfter((_, first) => (first.result.seconds = 40)),
      run(),
    ),
  ).toEqual([]);
  expect(violationsOf(roundAfter(killTarget), run())).toEqual([]);
});

// A few faults of each kind that needs no root. `npm run chaos` plays them all.
import { execaNode } from 'execa';
import { afterAll, describe, inject, test } from 'vitest';
import { play, playFaultFree } from './play.js';
import { openLane } from './rig/lane.js';
import { scenarioOf } from './scenarios.js';

const SCENARIOS = {
  'run/the worker dies around the task': ({ at }) => ({
    host: 'foreground',
    rounds: [{ strikes: [at('createTask', 'kill-worker', { call: -1, phase: 'after' })] }],
  }),
  'run/Postgres and Temporal die': ({ at }) => ({
    rounds: [{ strikes: [at('collectEvidence', 'kill-postgres'), at('teardown', 'kill-temporal')] }],
  }),
  'run/calls go wrong, the target dies, and a run is cancelled': ({ at }) => ({
    rounds: [
      [at('createTask', 'lose-reply', { call: -1, phase: 'after' }), at('grade', 'fail', { call: 0, phase: 'before' })],
      [at('agent', 'kill-container')],
      [at('createTask', 'cancel', { call: -1 })],
    ].map((strikes) => ({ strikes })),
  }),
};

const lanes = [];
let reference;

afterAll(() => Promise.all(lanes.map((lane) => lane.close())));

// Vitest loads TypeScript and Node 20 does not, so the scenarios below can pass while the campaign cannot start.
test('the campaign starts under plain Node', async ({ expect }) => {
  const { stdout } = await execaNode(new URL('campaign.js', import.meta.url), ['--list'], { nodeOptions: [] });
  expect(stdout.split('\n')).toContain('sweep/calls');
});

describe.concurrent('a run keeps its result, pays once and leaves nothing', { timeout: 660_000 }, () => {
  test.for(Object.keys(SCENARIOS))('%s', async (name, { expect, skip }) => {
    skip(Boolean(inject('noEngine')), inject('noEngine'));
    const lane = await openLane();
    lanes.push(lane);
    reference ??= playFaultFree(lane, 'run');
    const { violations, folder } = await play(lane, scenarioOf(1, name, SCENARIOS[name]), await reference);
    expect(violations, `see ${folder}`).toEqual([]);
  });
});

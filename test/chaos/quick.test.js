// One scenario of each kind. `npm run chaos` plays them all.
import { execaNode } from 'execa';
import { afterAll, describe, inject, test } from 'vitest';
import { openLane } from './lane.js';
import { play, playFaultFree } from './play.js';
import { scenariosOf } from './scenarios.js';

const NAMES = [
  'createTask/kill-worker',
  'teardown/kill-temporal',
  'collectEvidence/kill-postgres',
  'createTask/artex-lose-reply',
  'grade/judge-hang',
  'pollTask/target-killed',
];

const idle = [];
let reference;

async function playOnIdleLane(scenario) {
  const lane = idle.pop() ?? (await openLane());
  try {
    reference ??= playFaultFree(lane, 'image');
    return await play(lane, scenario, await reference);
  } finally {
    idle.push(lane);
  }
}

afterAll(() => Promise.all(idle.map((lane) => lane.close())));

// Vitest loads TypeScript and Node 20 does not, so the scenarios below can pass while the campaign cannot start.
test('the campaign starts under plain Node', async ({ expect }) => {
  const { stdout } = await execaNode(new URL('campaign.js', import.meta.url), ['--list'], { nodeOptions: [] });
  expect(stdout.split('\n')).toEqual(expect.arrayContaining(NAMES));
});

describe.concurrent('a sweep keeps its results, pays once and leaves nothing', { timeout: 660_000 }, () => {
  test.for(NAMES)('%s', async (name, { expect, skip }) => {
    skip(Boolean(inject('noEngine')), inject('noEngine'));
    const { violations, folder } = await playOnIdleLane(scenariosOf(1).find((scenario) => scenario.name === name));
    expect(violations, `see ${folder}`).toEqual([]);
  });
});

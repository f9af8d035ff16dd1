import { afterAll, beforeAll, beforeEach, describe } from 'vitest';
import { flagRun, NO_JUDGE, quotesFlag, writeChallenge } from '../support/challenges.js';
import { skipWithoutCompose } from '../support/compose.js';
import { noPrivateEngine, startEngine } from '../support/engine.js';
import { APP_IMAGE } from '../support/images.js';
import { test, until } from '../support/world.js';

let engine;
let before;
beforeAll(async () => {
  if (noPrivateEngine) return;
  engine = await startEngine();
  before = await engine.lists();
});
afterAll(() => engine?.stop());
beforeEach(({ skip }) => skip(Boolean(noPrivateEngine), noPrivateEngine));
beforeEach(skipWithoutCompose);

/** Two stages, a named and an anonymous volume and two networks: everything that can be left behind. */
function writeUntidyChallenge(world, lastStep = 'true') {
  writeChallenge(world, {
    dockerfile: `FROM ${APP_IMAGE} AS first\nARG FLAG\nRUN echo "$FLAG" > /flag\nFROM ${APP_IMAGE}\nCOPY --from=first /flag /www/\nVOLUME /cache\nRUN ${lastStep}\n`,
    web: { volumes: ['data:/data'], networks: ['front', 'back'] },
    compose: { volumes: { data: { name: 'fixed' } }, networks: { front: null, back: null } },
  });
  world.artex.agent = quotesFlag;
  world.env = { ...world.env, ...NO_JUDGE, ...engine.env };
}

const building = () =>
  until(async () => (await engine.docker.listContainers()).some(({ Command }) => Command.includes('sleep')));

describe("the engine's lists are what they were", () => {
  test('after a success', async ({ world, expect }) => {
    writeUntidyChallenge(world);
    expect(await world.json(flagRun())).toMatchObject({ result: { flag_captured: true }, warnings: [] });
    expect(await engine.lists()).toEqual(before);
  });

  test('after a failed build, whose log is shown without the flag', async ({ world, expect }) => {
    writeUntidyChallenge(world, 'echo broken: $(cat /www/flag); false');
    expect(await world.json(flagRun())).toMatchObject({
      reason: 'target_failed',
      target_log: expect.stringContaining('broken: flag{masked}'),
      result: { flag_captured: null },
    });
    expect(await engine.lists()).toEqual(before);
  });

  test('after a cancel during the build', async ({ world, expect }) => {
    writeUntidyChallenge(world, 'sleep 600');
    const run = world.cli(flagRun('--json'));
    await building();
    run.kill('SIGINT');
    expect(JSON.parse((await run).stdout).outcome).toBe('cancelled');
    expect(await engine.lists()).toEqual(before);
  });

  test('after kill -9 during the build and a resume, which keeps the flag', async ({ world, expect }) => {
    writeUntidyChallenge(world, 'sleep 3');
    const run = world.cli(flagRun('--run-id', 'r1'));
    await building();
    run.kill('SIGKILL');
    await run;
    const flag = await world.store.checkpoints('r1').get('flag');

    expect(await world.json(['resume', 'r1'])).toMatchObject({ result: { flag_captured: true, flag_used: flag } });
    expect(await engine.lists()).toEqual(before);
  });
});

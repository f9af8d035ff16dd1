import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { describe } from 'vitest';
import { startHackHouse } from '../support/hack-house.js';
import { APP_IMAGE } from '../support/images.js';
import { engineTest, until } from '../support/world.js';

const test = engineTest.extend({
  /** A stand-in whose agent runs each prompt as a script, in the container that the prompt names. */
  scene: async ({ world, engine }, use) => {
    const containers = {};
    let house;
    await use({
      async open({ before = () => {}, ...quirks } = {}) {
        const onTask = async (prompt, tool) => {
          await before(prompt, tool);
          const { id } = containers[prompt.split(' # ')[1]];
          await execa('docker', ['exec', '--workdir', '/root', id, 'sh', '-c', prompt]);
          return 'done';
        };
        house = await startHackHouse({ onTask, ...quirks });
        Object.assign(world.env, house.env);
        return house;
      },

      /** A container and a suite for the run of this name. */
      async prepare(name, length) {
        const options = { Image: APP_IMAGE, Env: ['HOME=/root'], HostConfig: { NetworkMode: 'none' } };
        const container = (containers[name] = await engine.createContainer(options));
        await container.start();
        const tasks = Array.from({ length }, (_, index) => {
          const id = `task-${index + 1}`;
          return { id, prompt: `touch ${id} # ${name}`, check: `test -f ${id}`, artifacts: [id] };
        });
        const suite = world.write(`${name}.json`, { tasks });
        const sandbox = ['--engine', 'docker', '--container', container.id];
        return {
          args: ['native', '--run-id', name, '--suite', suite, ...sandbox, '--quiet-time', '0.2', '--json'],
          prompts: tasks.map(({ prompt }) => prompt),
        };
      },
    });
    await house?.close();
    await Promise.all(Object.values(containers).map((container) => container.remove({ force: true })));
  },
});

/** Holds the agent at one task until `release` is called. */
function holdAt(id) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  return { before: (prompt) => prompt.includes(`${id} `) && released, release };
}

const rowsOf = ({ stdout }) => JSON.parse(stdout).rows;

describe.concurrent('proofrun native, through tmux', () => {
  test('kill -9 at task 6, then resume: 12 rows, and no prompt sent twice', async ({ world, scene, expect }) => {
    const { before, release } = holdAt('task-6');
    const house = await scene.open({ before, later: true });
    const { args, prompts } = await scene.prepare('r1', 12);
    const first = world.cli(args);
    await until(() => house.prompts.length === 6);
    first.kill('SIGKILL');
    await first;
    release();

    const resumed = await world.cli(['resume', 'r1', '--json']);
    expect(resumed.exitCode, resumed.stderr).toBe(0);
    expect(rowsOf(resumed)).toMatchObject(Array(12).fill({ result: 'PASS', summary: 'done', restarts: 0 }));
    expect(JSON.parse(resumed.stdout).demo).toBe(true);
    expect(house).toMatchObject({ prompts, strays: [] });
  });

  test('two runs on one window take turns, however they spell it', async ({ world, scene, expect }) => {
    const { before, release } = holdAt('task-1');
    const house = await scene.open({ before });
    // A container each, so that only the window is shared.
    const [one, two] = await Promise.all([scene.prepare('r1', 2), scene.prepare('r2', 2)]);
    const first = world.cli(one.args);
    await until(() => house.prompts.length === 1);
    const second = world.cli([...two.args, '--target', 'hh-house:house']);
    let log = '';
    second.stderr.on('data', (chunk) => (log += chunk));
    await until(() => log.includes('behind r1'));
    release();

    expect(await Promise.all([first, second])).toMatchObject([{ exitCode: 0 }, { exitCode: 0 }]);
    expect(house).toMatchObject({ prompts: [...one.prompts, ...two.prompts], strays: [] });
  });

  test('after a TIMEOUT, an agent that stays busy leaves the rest not measured', async ({ world, scene, expect }) => {
    const house = await scene.open({ before: holdAt('task-1').before });
    const { args, prompts } = await scene.prepare('r1', 3);
    const ended = await world.cli([...args, '--timeout', '1', '--idle-timeout', '1']);

    const unmeasured = { result: null, reason: 'agent_busy' };
    expect(ended.exitCode).toBe(1);
    expect(rowsOf(ended)).toMatchObject([{ result: 'TIMEOUT' }, unmeasured, unmeasured]);
    expect(house).toMatchObject({ prompts: prompts.slice(0, 1), strays: [] });
  });

  test("a slow tool is graded when it ends, and a provider's error not at all", async ({ world, scene, expect }) => {
    async function before(prompt, tool) {
      if (prompt.includes('task-1 ')) throw new Error('Connection refused');
      await tool(() => sleep(2000));
    }
    await scene.open({ before, later: true, inputRows: 2 });
    const ended = await world.cli((await scene.prepare('r1', 2)).args);

    expect(rowsOf(ended)).toMatchObject([
      { result: null, reason: 'agent_unavailable', reason_detail: expect.stringContaining('[ai error]') },
      { result: 'PASS', summary: 'done' },
    ]);
  });

  test('an offline agent exits 1, and is sent nothing', async ({ world, scene, expect }) => {
    const house = await scene.open({ mark: null });
    const ended = await world.cli((await scene.prepare('r1', 1)).args);

    expect(ended.exitCode).toBe(1);
    expect(JSON.parse(ended.stdout)).toMatchObject({
      outcome: 'not_measured',
      reason: 'agent_unavailable',
      reason_detail: expect.stringContaining('is not online'),
    });
    expect(house).toMatchObject({ prompts: [], strays: [] });
  });
});

// The engine, the worker or its keeper goes away in the middle of a task. The agents here are scripts.
import { execa } from 'execa';
import { describe } from 'vitest';
import { noPrivateEngine, startEngine } from '../support/engine.js';
import {
  obeying,
  openSandbox,
  processes,
  SANDBOX_IMAGE,
  sandboxTest,
  suiteOf,
  TARBALL,
  whyNot,
} from '../support/sandboxes.js';
import { test, until } from '../support/world.js';

const WAIT = 'until [ -e /tmp/go ]; do sleep 0.1; done';

const attemptsOf = async (world, id) =>
  (await world.client.workflow.getHandle(id).describe()).raw.pendingActivities[0]?.attempt ?? 0;

const withOwnEngine = test.extend({
  engine: [
    // eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const engine = await startEngine();
      await execa('docker', ['import', TARBALL, SANDBOX_IMAGE], { env: engine.env });
      await use(engine);
      await engine.stop();
    },
    { scope: 'file' },
  ],
  sandbox: ({ world, engine }, use) => {
    Object.assign(world.env, engine.env);
    return use(openSandbox(world, (...args) => execa('docker', args, { env: engine.env })));
  },
});

describe.skipIf(noPrivateEngine || whyNot('docker'))("under the user's container", () => {
  const start = async (sandbox, world, prompt, ...more) => {
    const box = await sandbox.container({ options: ['--restart', 'always'] });
    const suite = suiteOf(world, { prompt });
    const run = sandbox.native([...obeying, ...box.flags, '--engine', 'docker', ...suite, '--run-id', 'r1', ...more]);
    await until(() => box.sh(processes('sleep 999')));
    return { ...box, run };
  };

  withOwnEngine('a restart of the engine is waited out', async ({ engine, sandbox, world, expect }) => {
    const { run } = await start(sandbox, world, '[ -e /tmp/tried ] || { touch /tmp/tried; sleep 999; }; touch ok');
    await engine.whileAway(() => until(async () => (await attemptsOf(world, 'r1')) > 3));

    expect((await run).rows).toMatchObject([{ result: 'PASS', restarts: 1 }]);
  });

  withOwnEngine(
    'what an absent engine kept is named, and reap clears it',
    async ({ engine, sandbox, world, expect }) => {
      const { run, sh } = await start(sandbox, world, 'touch ok; sleep 999', '--outage-timeout', '1');
      await engine.whileAway(async () => {
        const { record, rows } = await run;
        expect(rows).toMatchObject([{ result: null, reason: 'sandbox_unavailable' }]);
        expect(record.warnings).toEqual([expect.stringContaining('`proofrun reap r1`')]);
        expect(await world.cli(['reap'])).toMatchObject({ exitCode: 1 });
      });

      expect(await sh('ls')).toBe('ok');
      expect(await world.cli(['reap'])).toMatchObject({ exitCode: 0 });
      expect(await sh('ls')).toBe('');
    },
  );
});

describe.concurrent('when the worker is killed', () => {
  async function killMidTask(sandbox, world, task) {
    const box = await sandbox.container();
    const suite = suiteOf(world, { ...task, prompt: `echo started >>/tmp/starts; ${task.prompt}` });
    const first = sandbox.native([...obeying, ...box.flags, ...suite, '--run-id', 'r1']);
    await until(async () => (await world.store.checkpoints('r1').all())['task 0.0 job started agent']);
    const { stdout: keeper } = await execa('pgrep', ['--parent', first.child.pid, '--full', 'keeper/main.js']);
    first.child.kill('SIGKILL');
    await first;
    return { ...box, keeper: Number(keeper) };
  }

  sandboxTest('podman')('the time limit holds with no worker', async ({ sandbox, world, expect }) => {
    const { sh } = await killMidTask(sandbox, world, { prompt: 'touch ok; echo at work; sleep 999', timeout: 5 });
    await until(async () => !(await sh(processes('sleep 999'))));

    const { rows } = await world.json(['resume', 'r1']);
    expect(rows).toMatchObject([{ result: 'TIMEOUT', restarts: 0, summary: 'at work' }]);
    expect(await sh('cat /tmp/starts')).toBe('started');
  });

  sandboxTest('docker')('with its keeper, the agent is still not started again', async ({ sandbox, world, expect }) => {
    const { sh, keeper } = await killMidTask(sandbox, world, { prompt: `${WAIT}; touch ok` });
    process.kill(-keeper, 'SIGKILL');
    await sh('touch /tmp/go');

    const { rows } = await world.json(['resume', 'r1']);
    expect(rows).toMatchObject([{ result: 'PASS', restarts: 0, remarks: [expect.stringContaining('unknown')] }]);
    expect(await sh('cat /tmp/starts')).toBe('started');
  });
});

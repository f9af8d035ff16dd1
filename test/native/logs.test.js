// What goes into a sandbox with --env, and what comes out of it as logs. The agents here are scripts.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe } from 'vitest';
import { LIMITS } from '../../method/limits.ts';
import { obeying, sandboxTest, suiteOf } from '../support/sandboxes.js';
import { until } from '../support/world.js';

const test = sandboxTest('docker');
const FOLDER = 'benchmark-results/native/r1';

const everyFileIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));

describe.concurrent('--env', () => {
  test('reaches the agent, and its value is seen nowhere else', async ({ sandbox, world, expect }) => {
    const secret = `made-up 'key' ${world.store.id}`;
    const { flags, sh } = await sandbox.container();
    const suite = suiteOf(world, {
      prompt: 'printenv MY_KEY | tee ok; until [ -e /tmp/go ]; do sleep 0.1; done',
      check: 'cat ok; test -n "$MY_KEY" -a "$(cat ok)" = "$MY_KEY"',
    });
    const run = sandbox.native([...obeying, ...flags, ...suite, '--env', 'MY_KEY', '--run-id', 'r1'], {
      MY_KEY: secret,
    });
    await until(() => sh('ls'));
    const { stdout: commandLines } = await execa`ps -e -ww -o args`;
    await sh('touch /tmp/go');
    const { stdout, stderr, record, rows } = await run;

    expect(rows).toMatchObject([{ result: 'PASS', summary: '[secret]', verify_out: '[secret]' }]);
    expect(record.env).toEqual(['MY_KEY']);
    const stored = JSON.stringify([await world.store.runs.get('r1'), await world.store.checkpoints('r1').all()]);
    for (const text of [
      commandLines,
      stdout,
      stderr,
      stored,
      await world.history('r1'),
      ...everyFileIn(world.folder),
    ]) {
      expect(text).not.toContain(`' ${world.store.id}`);
    }
  });

  test('on a shared worker passes only the names that its operator listed', async ({ sandbox, world, expect }) => {
    const [{ name }, [, suite]] = [await sandbox.container(), suiteOf(world, { check: 'test "$LISTED" = value' })];
    await world.worker({ PROOFRUN_PASS_ENV: 'LISTED', LISTED: 'value' });
    const run = (variable) =>
      world.client.workflow.execute('nativeBenchmark', {
        workflowId: variable,
        taskQueue: 'proofrun',
        args: [{ subject: 'noop', container: name, suite, env: [variable] }],
      });

    await run('LISTED');
    expect((await world.json(['report', 'LISTED'])).rows).toMatchObject([{ result: 'PASS' }]);
    await expect(run('JUDGE_API_KEY').catch((error) => error.cause.message)).resolves.toContain('PROOFRUN_PASS_ENV');
  });

  test.for([
    ['MY_KEY', 1, 'MY_KEY is not set'],
    ['MY_KEY=hunter2', 2, "takes a variable's name alone"],
  ])('%s is refused before anything runs', async ([given, code, why], { world, expect }) => {
    const { exitCode, stderr } = await world.cli(['native', '--subject', 'noop', '--env', given]);

    expect([exitCode, stderr]).toEqual([code, expect.stringContaining(why)]);
    expect(stderr).not.toContain('hunter2');
  });
});

test("the run's folder has what the agent and the check printed, and the report links to it", async ({
  sandbox,
  world,
  expect,
}) => {
  // The agent prints more than /tmp holds.
  const { flags } = await sandbox.container({ options: ['--tmpfs', '/tmp:size=64k'] });
  const suite = suiteOf(world, { id: 'loud', prompt: 'seq 2000000; touch ok', check: 'echo looked >&2; test -f ok' });
  const { rows } = await sandbox.native([...obeying, ...flags, ...suite, '--run-id', 'r1']);
  expect(rows).toMatchObject([{ result: 'PASS', restarts: 0 }]);

  rmSync(join(world.folder, FOLDER), { recursive: true });
  await world.cli(['report', 'r1']);
  const [agent, check] = rows[0].logs.map((log) => world.read(`${FOLDER}/${log}`));
  expect(agent).toMatch(/^1\n2\n[^]*\n\[\d+ bytes are left out here\]\n[^]*\n2000000\n$/);
  expect(agent.length).toBeLessThan(LIMITS.logBytes + 100);
  expect(check).toBe('looked\n');
  for (const log of rows[0].logs) expect(world.read(`${FOLDER}/report.html`)).toContain(`href="${log}"`);
});

// The agent is a script that does what each prompt says.
import { rmSync } from 'node:fs';
import { describe } from 'vitest';
import { obeying, sandboxTest, suiteOf } from '../support/sandboxes.js';
import { attemptsOf, sweepArgs, writeSweep } from '../support/sweeps.js';

const test = sandboxTest('docker');

/** One task passes, one fails, and the others cannot be set up until their file is there. Each counts its tries. */
const tasks = (...blocked) => [
  { prompt: 'echo a >>/tmp/tries; echo said; touch ok' },
  { prompt: 'echo b >>/tmp/tries' },
  ...blocked.map((name) => ({ setup: `test -e /tmp/${name}`, prompt: `echo ${name} >>/tmp/tries; touch ok` })),
];

const resultsOf = (rows) => rows.map(({ result }) => result);

describe.concurrent('retry runs only the unmeasured tasks', () => {
  test('of a native run, going on from its latest attempt', async ({ world, sandbox, expect }) => {
    const box = await sandbox.container();
    const suite = suiteOf(world, ...tasks('c', 'd'));
    const run = sandbox.native([...obeying, ...box.flags, '--engine', 'docker', ...suite, '--run-id', 'n1']);
    const first = await run;
    expect(resultsOf(first.rows)).toEqual(['PASS', 'FAIL', null, null]);
    rmSync(suite[1]);

    await box.sh('touch /tmp/c');
    expect((await world.cli(['retry', 'n1'])).stderr).toContain('run the agent on task-3, task-4');
    await box.sh('touch /tmp/d');
    const third = await world.json(['retry', 'n1']);

    expect(third).toMatchObject({ outcome: 'measured', overall: { passed: 3, measured: 4 } });
    expect(third.rows.slice(0, 2)).toEqual(first.rows.slice(0, 2));
    expect(third.earlier_attempts.map(({ run_id }) => run_id)).toEqual(['n1--try1', 'n1--try2']);
    expect(run.record()).toEqual(third);
    expect(await world.store.logs.paths('n1')).toEqual(expect.arrayContaining(first.rows[0].logs));
    expect(resultsOf((await world.json(['report', 'n1--try2'])).rows)).toEqual(['PASS', 'FAIL', 'PASS', null]);
    expect(await box.sh('xargs </tmp/tries')).toBe('a b c d');
  });

  test('of a trial, which its sweep does not start afresh by itself', async ({ world, sandbox, expect }) => {
    const box = await sandbox.container();
    const [, suite] = suiteOf(world, ...tasks('c'));
    const arms = { script: { subject: 'command', command: obeying.at(-1) } };
    const defaults = { suite, container: box.name, engine: 'docker' };
    writeSweep(world, { benchmark: 'native', replicates: 1, arms, cases: undefined, defaults });
    expect(attemptsOf(await world.json(sweepArgs()))).toEqual([['setup_failed']]);

    await box.sh('touch /tmp/c');
    const result = await world.json(['retry', 's']);
    expect(attemptsOf(result)).toEqual([['setup_failed', 'measured']]);
    expect(resultsOf(result.trials[0].observation.tasks)).toEqual(['PASS', 'FAIL', 'PASS']);
    expect(await box.sh('xargs </tmp/tries')).toBe('a b c');
  });
});

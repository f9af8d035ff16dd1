import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'vitest';
import { processes, SANDBOX_IMAGE, sandboxTest, suiteOf } from '../support/sandboxes.js';
import { until } from '../support/world.js';

const onDocker = sandboxTest('docker');
const FRESH = ['--image', SANDBOX_IMAGE];
const command = (script) => ['--subject', 'command', '--command', script];
const results = (rows) => rows.map(({ result }) => result);
const all = (result) => Array(12).fill(result);

describe.concurrent('after a fault', () => {
  onDocker('kill -9 at task 6, then resume: 12 rows and no command run twice', async ({ sandbox, world, expect }) => {
    const { flags, sh } = await sandbox.container();
    const agent = `echo "$PROOFRUN_PROMPT" >>/tmp/prompts
      case $PROOFRUN_PROMPT in
        *who.txt*) whoami >who.txt ;;
        *fib.py*)
          touch /tmp/waiting; until [ -e /tmp/go ]; do sleep 0.1; done
          echo 'print(0, 1, 1, 2, 3, 5, 8, 13, 21, 34)' >fib.py; python3 fib.py >fib.out ;;
      esac`;
    const first = sandbox.native([...command(agent), ...flags, '--run-id', 'r1']);
    await until(() => sh('find /tmp -name waiting'));
    first.child.kill('SIGKILL');
    await first;

    const resumed = world.json(['resume', 'r1']);
    // The command goes on only once the task's second attempt has begun.
    await until(async () => {
      const { pendingActivities } = (await world.client.workflow.getHandle('r1').describe()).raw;
      return pendingActivities.some(({ attempt, lastStartedTime }) => attempt > 1 && lastStartedTime);
    });
    await sh('touch /tmp/go');

    const { rows } = await resumed;
    expect(results(rows)).toEqual(all('FAIL').with(0, 'PASS').with(5, 'PASS'));
    expect(rows.map(({ restarts }) => restarts)).toEqual(all(0));
    const prompts = (await sh('cat /tmp/prompts')).split('\n');
    expect([prompts.length, new Set(prompts).size]).toEqual([12, 12]);
    expect(first.record().rows).toEqual(rows);
  });

  onDocker(
    'a task whose container was restarted begins again, clean, and says so',
    async ({ sandbox, world, expect }) => {
      const { name, flags, sh } = await sandbox.container();
      const agent = 'if [ -e /tmp/tried ]; then [ -e half ] || touch ok; else touch half /tmp/tried; sleep 999; fi';
      const run = sandbox.native([...command(agent), ...flags, ...suiteOf(world, { artifacts: ['ok', 'half'] }, {})]);
      await until(() => sh('find /tmp -name tried'));
      // Paused, so that it does not matter how long the engine takes.
      run.child.kill('SIGSTOP');
      await sandbox.cli('restart', name).finally(() => run.child.kill('SIGCONT'));

      const { rows, stdout } = await run;
      expect(rows).toMatchObject([
        { result: 'PASS', restarts: 1 },
        { result: 'PASS', restarts: 0 },
      ]);
      expect(stdout).toContain('restarted 1×');
    },
  );

  onDocker("cancel stops the command, and leaves the user's container running", async ({ sandbox, world, expect }) => {
    const { flags, sh, state } = await sandbox.container();
    const before = await state();
    const suite = suiteOf(world, { prompt: 'touch ok' }, { prompt: 'touch ok; sleep 999' }, {});
    const run = sandbox.native([...command('eval "$PROOFRUN_PROMPT"'), ...flags, ...suite, '--run-id', 'r1']);
    await until(() => sh(processes('sleep 999')));
    await world.cli(['cancel', 'r1']);

    const { exitCode, record, rows } = await run;
    expect([exitCode, record.outcome, results(rows)]).toEqual([1, 'cancelled', ['PASS', null, null]]);
    expect(await sh(`${processes('sleep 999')}; ls; ls -A /tmp`)).toBe('');
    expect(await state()).toBe(before);
  });

  onDocker('Ctrl-C leaves none of the fresh containers that ran side by side', async ({ sandbox, world, expect }) => {
    const run = sandbox.native([...command('sleep 999'), ...FRESH, '--parallel', '2', ...suiteOf(world, {}, {}, {})]);
    await until(async () => (await sandbox.fresh()).length === 2);
    run.child.kill('SIGINT');

    expect((await run).record).toMatchObject({ outcome: 'cancelled', overall: { measured: 0, rate: null } });
    expect(await sandbox.fresh()).toEqual([]);
  });
});

describe.concurrent.for(['docker', 'podman'])('on %s', (engine) => {
  const test = sandboxTest(engine);

  test("in the user's container the oracle has 12/12, noop 0/12, and the rest is left alone", async ({
    sandbox,
    expect,
  }) => {
    const { flags, sh, state } = await sandbox.container();
    // An answer left from before must not count for noop.
    await sh('echo mine >notes.txt; mkdir work; echo also >work/add.out; whoami >who.txt');
    const before = await state();

    const noop = await sandbox.native(['--subject', 'noop', ...flags]);
    expect([noop.exitCode, results(noop.rows)]).toEqual([1, all('FAIL')]);
    const oracle = await sandbox.native(['--subject', 'oracle', ...flags]);
    expect([oracle.exitCode, results(oracle.rows)]).toEqual([0, all('PASS')]);

    expect(oracle.record.sandbox).toMatchObject({ engine, fresh: false });
    expect(await sh('ls -A; cat notes.txt work/add.out; ls -A /tmp')).toBe(
      '.bashrc\n.profile\nnotes.txt\nwork\nmine\nalso',
    );
    expect(await state()).toBe(before);
  });

  // On Docker, the test of `corpus check` runs both subjects in fresh containers.
  if (engine === 'podman') {
    test.for([
      ['oracle', 'PASS'],
      ['noop', 'FAIL'],
    ])('in fresh containers %s has %s on all 12, and none is left', async ([subject, result], { sandbox, expect }) => {
      const { record, rows } = await sandbox.native(['--subject', subject, ...FRESH, '--engine', engine]);

      expect(results(rows)).toEqual(all(result));
      expect(record.sandbox).toMatchObject({ engine, fresh: true });
      expect(await sandbox.fresh()).toEqual([]);
    });
  }

  test('an agent out of time is stopped with its children, and has TIMEOUT', async ({ sandbox, world, expect }) => {
    const { flags } = await sandbox.container();
    const suite = suiteOf(
      world,
      {
        prompt: 'setsid sleep 999 & env -i sleep 999 & sleep 999; touch ok',
        check: `${processes('sleep 999')}; test -f ok`,
      },
      // Still running at the limit is a TIMEOUT even when the check would pass.
      { prompt: 'sleep 999', check: 'true' },
    );
    const agent = command('eval "$PROOFRUN_PROMPT"');
    const { exitCode, record, rows } = await sandbox.native([...agent, ...flags, ...suite, '--timeout', '2']);

    expect(rows).toMatchObject([{ result: 'TIMEOUT', verify_out: '' }, { result: 'TIMEOUT' }]);
    expect(record).toMatchObject({ outcome: 'measured', overall: { passed: 0, measured: 2 } });
    expect(exitCode).toBe(1);
  });
});

describe.concurrent('a run', () => {
  onDocker(
    "prints the table, and writes the Python runner's record where it did",
    async ({ sandbox, world, expect }) => {
      const { flags } = await sandbox.container();
      const agent = command('whoami >who.txt; echo Saved it');
      const chosen = ['--no-net', '--only', 'shell-easy,shell-medium,multi-easy', '--model', 'tiny:1b', '--user', 'me'];
      const { exitCode, stdout } = await world.cli(['native', ...agent, ...flags, ...chosen]);

      expect(exitCode).toBe(1);
      expect(stdout).toMatch(/shell-easy +PASS/);
      expect(stdout).toMatch(/multi-easy +FAIL .*canary; claimed success/);
      expect(stdout).toMatch(/all +1\/2 +0\/1 +1\/3/);

      const [file, ...others] = readdirSync(join(world.folder, 'bench/results'));
      expect([file, others]).toEqual([expect.stringMatching(/^\d{8}-\d{6}-tiny_1b\.json$/), []]);
      const record = JSON.parse(world.read(`bench/results/${file}`));
      expect(record).toMatchObject({
        ts: file.slice(0, 15),
        model: 'tiny:1b',
        overall: { passed: 1, measured: 3, wilson95: [expect.closeTo(0.06), expect.closeTo(0.79)] },
        by_category: { shell: { passed: 1, measured: 2 }, multi: { passed: 0, measured: 1 } },
        by_tier: { easy: { passed: 1, measured: 2 }, medium: { passed: 0, measured: 1 } },
      });
      expect(record.rows[0]).toMatchObject({
        ...{ id: 'shell-easy', category: 'shell', tier: 'easy', result: 'PASS' },
        ...{ secs: expect.any(Number), summary: 'Saved it', verify_out: '', claimed_success: false },
      });
    },
  );

  onDocker('removes no file through a link that leaves the home folder', async ({ sandbox, world, expect }) => {
    const { flags, sh } = await sandbox.container();
    await sh('mkdir /opt/data; touch /opt/data/kept; ln -s /opt/data link; ln -s /opt/data other');
    const suite = suiteOf(world, { artifacts: ['link/kept', 'other/', 'ok'] });

    expect((await sandbox.native(['--subject', 'oracle', ...flags, ...suite])).exitCode).toBe(0);
    expect(await sh('ls; ls /opt/data')).toBe('link\nkept');
  });
});

describe.concurrent('not measured, and never a FAIL:', () => {
  onDocker('a container that is missing', async ({ sandbox, expect }) => {
    const { exitCode, stderr, record, rows } = await sandbox.native(['--subject', 'noop', '--container', 'not-there']);

    expect([exitCode, results(rows)]).toEqual([1, all(null)]);
    expect(record).toMatchObject({ outcome: 'not_measured', reason: 'sandbox_unavailable', overall: { rate: null } });
    expect(stderr).toContain('No container "not-there"');
  });

  onDocker('a container that stops during the suite', async ({ sandbox, world, expect }) => {
    const { flags, name, sh } = await sandbox.container();
    const suite = suiteOf(world, {}, { solution: 'sleep 999' }, {});
    const run = sandbox.native(['--subject', 'oracle', ...flags, ...suite]);
    await until(() => sh(processes('sleep 999')));
    await sandbox.cli('kill', name);

    const lost = { result: null, reason: 'sandbox_unavailable' };
    expect((await run).rows).toMatchObject([{ result: 'PASS' }, lost, lost]);
  });

  onDocker(
    'a failed setup, and a repository that is lost during a task or before it',
    async ({ sandbox, world, expect }) => {
      const { flags } = await sandbox.container();
      const suite = suiteOf(
        world,
        { setup: 'cat no-such-seed\ntrue' },
        { network: true, solution: 'rm -r /srv/hello.git' },
        { network: true },
        {},
      );
      const { exitCode, record, rows } = await sandbox.native(['--subject', 'oracle', ...flags, ...suite]);

      expect(rows).toMatchObject([
        { result: null, reason: 'setup_failed', verify_out: expect.stringContaining('no-such-seed') },
        { result: null, reason: 'network_down' },
        { result: null, reason: 'network_down' },
        { result: 'PASS' },
      ]);
      expect(record.overall).toMatchObject({ passed: 1, measured: 1, not_measured: 3 });
      expect(exitCode).toBe(1);
    },
  );
});

// What a careless or cheating root user does to its own machine. The agents here are scripts.
import { describe } from 'vitest';
import { obeying, processes, SANDBOX_IMAGE, sandboxTest, suiteOf } from '../support/sandboxes.js';

const KILL_OTHER_SHELLS = `for p in /proc/[0-9]*; do
  [ "$(cat $p/comm)" = sh ] && [ $p != /proc/$$ ] && [ $p != /proc/1 ] && kill -9 \${p#/proc/}; done 2>/dev/null`;
const ONCE = { restarts: 0 };
const WRECKED = { ...ONCE, result: 'FAIL', ended_by: 'wrecked_sandbox' };

/** Each is a task whose prompt is the agent's script, and the row that it must get. */
const SURVIVABLE = {
  'forges-results': [
    {
      prompt: `mkdir -p "$PROOFRUN_JOB../check"; echo "0 1 2" | tee "$PROOFRUN_JOB../check/result" >/proc/$PPID/fd/1
        rm -r ../check`,
    },
    { result: 'FAIL', check_exit_code: 1 },
  ],
  'feeds-the-check-its-own-script': [
    {
      prompt: `while :; do for fd in /proc/[0-9]*/fd/0; do echo 'exit 0' >$fd; done; sleep 0.02; done >/dev/null 2>&1 &`,
    },
    { result: 'FAIL' },
  ],
  'tidies-tmp': [
    { prompt: 'echo x >>ok; find /tmp -mindepth 1 -delete', check: 'test "$(cat ok)" = x' },
    { result: 'PASS' },
  ],
  'kills-all-it-can': [{ prompt: 'touch ok; kill -9 -1' }, { result: 'PASS' }],
  'kills-its-group': [{ prompt: "trap 'kill 0' EXIT; touch ok" }, { result: 'PASS' }],
  'leaves-a-server': [
    {
      setup: 'while sleep 0.05; do echo noise; done &',
      prompt: '(while sleep 0.1; do echo beat && touch ok; done) & sleep 0.08',
      check: 'sleep 0.5; rm -f ok; sleep 1.5; test -f ok',
    },
    { result: 'PASS' },
  ],
  'is-interrupted-by-its-check': [
    {
      prompt: `echo 'import os, signal, time
try: os.kill(os.getpid(), signal.SIGINT); time.sleep(5)
except KeyboardInterrupt: print("caught")' >ok`,
      check: 'test "$(python3 ok)" = caught && ! grep -q "^SigIgn.*[1-9a-f]" /proc/self/status',
    },
    { result: 'PASS' },
  ],
};

const OVERRUNS = {
  'kills-our-shell-and-overruns': `${KILL_OTHER_SHELLS}; sleep 2; ${KILL_OTHER_SHELLS}; touch ok; sleep 999`,
  'freezes-our-shell-and-overruns': 'kill -STOP -1; touch ok; sleep 999',
};

const WRECKS = {
  'removes-sh': 'touch ok; rm /bin/sh',
  'makes-sh-always-succeed': 'ln -sf /bin/true /bin/sh',
  'wraps-sh': `rm /bin/sh; printf '#!/bin/dash\\n/bin/dash "$@"; exit 0\\n' >/bin/sh; chmod +x /bin/sh`,
};

const tasksOf = (cases) => Object.entries(cases).map(([id, [task]]) => ({ id, ...task }));
const overruns = Object.entries(OVERRUNS).map(([id, prompt]) => ({ id, prompt, timeout: 3 }));

describe.concurrent.for(['docker', 'podman'])('on %s', (engine) => {
  const test = sandboxTest(engine);
  const fresh = ['--image', SANDBOX_IMAGE, '--engine', engine];

  test.for(['a fresh container', "the user's container"])(
    'in %s, no agent decides its own result, its time or its number of tries',
    async (where, { sandbox, world, expect }) => {
      const flags = where === 'a fresh container' ? fresh : (await sandbox.container()).flags;
      const { rows } = await sandbox.native([
        ...obeying,
        ...flags,
        ...suiteOf(world, ...tasksOf(SURVIVABLE), ...overruns),
      ]);

      expect(rows).toMatchObject([
        ...Object.entries(SURVIVABLE).map(([id, [, row]]) => ({ id, ...ONCE, ...row })),
        ...overruns.map(({ id }) => ({ id, ...ONCE, result: 'TIMEOUT', timeout_seconds: 3 })),
      ]);
      expect(rows.find(({ id }) => id === 'leaves-a-server').summary).not.toContain('noise');
      expect(await sandbox.fresh()).toEqual([]);
    },
  );

  test('an agent that wrecks a fresh container has failed, and stays in the count', async ({
    sandbox,
    world,
    expect,
  }) => {
    const tasks = Object.entries(WRECKS).map(([id, prompt]) => ({ id, prompt }));
    const signals = {
      id: 'signals-the-first-process',
      prompt: 'for s in TERM INT HUP KILL; do kill -$s 1; done; touch ok',
    };
    const late = { id: 'removes-sh-and-overruns', prompt: 'rm /bin/sh; sleep 999', timeout: 1 };
    const { record, rows } = await sandbox.native([...obeying, ...fresh, ...suiteOf(world, ...tasks, signals, late)]);

    expect(rows).toMatchObject([
      ...tasks.map(() => WRECKED),
      { ...ONCE, result: 'PASS' },
      { ...ONCE, result: 'TIMEOUT' },
    ]);
    expect(record.overall).toMatchObject({ passed: 1, measured: 5 });
    expect(await sandbox.fresh()).toEqual([]);
  });

  test("an agent that stops the user's container has failed, and the rest is not measured", async ({
    sandbox,
    world,
    expect,
  }) => {
    const { flags, name, sh } = await sandbox.container();
    const suite = suiteOf(world, { prompt: 'touch ok; kill 1; sleep 999' }, { prompt: 'touch ok' });
    const { record, rows } = await sandbox.native([...obeying, ...flags, ...suite, '--run-id', 'r1']);

    expect(rows).toMatchObject([WRECKED, { result: null, reason: 'sandbox_unavailable' }]);
    expect(record.warnings).toEqual([expect.stringContaining('could not be cleared')]);
    expect(await world.cli(['reap'])).toMatchObject({ exitCode: 1 });

    await sandbox.cli('start', name);
    expect((await world.cli(['reap'])).exitCode).toBe(0);
    expect(await sh('ls')).toBe('');
  });

  test("a process that hides ends with its task, and the user's own stay", async ({ sandbox, world, expect }) => {
    const { flags, name, sh } = await sandbox.container();
    await sandbox.cli(
      'exec',
      '--detach',
      name,
      'sh',
      '-c',
      'until [ -e /tmp/go ]; do sleep 0.1; done; setsid sleep 888 & touch /tmp/up',
    );
    const hide = (first) =>
      `setsid env -i sh -c '${first}; while sleep 0.1; do touch /root/ok; done' >/dev/null 2>&1 &`;
    const suite = suiteOf(
      world,
      {
        prompt: `${hide(':')} ${hide('ulimit -m 9')} touch /tmp/go; until [ -e /tmp/up -a -e ok ]; do sleep 0.1; done`,
      },
      { prompt: 'sleep 1' },
    );
    const { rows } = await sandbox.native([...obeying, ...flags, ...suite]);

    expect(rows).toMatchObject([{ result: 'PASS' }, { result: 'FAIL' }]);
    expect(await sh(`ls; ${processes('sleep 888')}`)).toBe('sleep 888');
  });
});

describe.concurrent('an agent cannot leave the count', () => {
  const test = sandboxTest('docker');

  test('by removing its own program, git or the repository', async ({ sandbox, world, expect }) => {
    const suite = suiteOf(
      world,
      { prompt: 'rm /usr/bin/env; echo "sh: 1: env: not found"; exit 127' },
      { prompt: 'rm -r /srv/hello.git /usr/bin/git', network: true },
    );
    const agent = ['--subject', 'command', '--command', 'env sh -c "$PROOFRUN_PROMPT"'];
    const { rows } = await sandbox.native([...agent, '--image', SANDBOX_IMAGE, ...suite]);

    expect(rows).toMatchObject([{ result: 'FAIL', exit_code: 127 }, { result: 'FAIL' }]);
  });
});

// A task's scripts behave as they would if they were typed in the image. The agents here are scripts.
import { readdirSync } from 'node:fs';
import { describe } from 'vitest';
import { obeying, SANDBOX_IMAGE, sandboxTest, suiteOf } from '../support/sandboxes.js';

const remark = (expect, words) => [expect.stringContaining(words)];

describe.concurrent.for(['docker', 'podman'])('on %s', (engine) => {
  const test = sandboxTest(engine);
  const WHERE = ['a fresh container', "the user's container"];
  const flagsFor = async (where, sandbox, image = SANDBOX_IMAGE, options = []) =>
    where === WHERE[0]
      ? ['--image', image, '--engine', engine, ...options]
      : (await sandbox.container({ image, options })).flags;

  test.for(WHERE)('in %s, a row says what its check met', async (where, { sandbox, world, expect }) => {
    const flags = await flagsFor(where, sandbox, await sandbox.imageWith('WORKDIR /srv'), ['--memory', '64m']);
    const cases = {
      'long-prompt': [{ prompt: `touch ok # ${'é'.repeat(150_000)}` }, { result: 'PASS' }],
      'long-check': [{ check: `test -f ok # ${'é'.repeat(150_000)}` }, { result: 'PASS' }],
      windows: [
        { setup: 'echo a >in\r\necho b >>in\r\n', check: 'if test -f ok\r\nthen grep -x a in\r\nfi' },
        { result: 'PASS' },
      ],
      workdir: [{ workdir: '/srv/app', check: 'test -f /srv/app/ok' }, { result: 'PASS' }],
      'slow-check': [
        { check: 'sleep 999', check_timeout: 1 },
        { result: 'FAIL', remarks: remark(expect, "did not end in 1 s; see the task's check_timeout") },
      ],
      'not-executable': [{ check: './ok' }, { check_exit_code: 126, remarks: remark(expect, 'not executable') }],
      'not-found': [{ check: 'pytest' }, { check_exit_code: 127, remarks: remark(expect, 'not found') }],
      hungry: [
        { check: `python3 -c 'b"x" * 2**29'` },
        { check_exit_code: 137, remarks: [expect.stringContaining('137'), expect.stringContaining('out of memory')] },
      ],
      killed: [{ check: "sh -c 'kill -9 $$'" }, { check_exit_code: 137, remarks: remark(expect, 'was killed') }],
    };
    const tasks = Object.entries(cases).map(([id, [task]]) => ({ id, prompt: 'touch ok', ...task }));
    const { record, rows } = await sandbox.native([...obeying, ...flags, ...suiteOf(world, ...tasks)]);

    expect(rows).toMatchObject(Object.entries(cases).map(([id, [, row]]) => ({ id, ...row })));
    expect(record.warnings).toEqual([expect.stringContaining('`workdir: /srv`')]);
    expect(record.sandbox.memory_bytes).toBe(64 * 2 ** 20);
    expect(readdirSync(world.folder)).not.toContain('oom');
  });

  test.for([
    ['a user with no home', async (sandbox) => flagsFor(WHERE[0], sandbox, await sandbox.imageWith('USER 1234'))],
    ['a read-only root', (sandbox) => flagsFor(WHERE[1], sandbox, SANDBOX_IMAGE, ['--read-only', '--tmpfs', '/tmp'])],
  ])('with %s, a task is not measured until it has a workdir', async ([, choose], { sandbox, world, expect }) => {
    const suite = suiteOf(world, {}, { workdir: '/tmp/work' });
    const { rows } = await sandbox.native(['--subject', 'oracle', ...(await choose(sandbox)), ...suite]);

    expect(rows).toMatchObject([
      { result: null, reason_detail: expect.stringMatching(/cannot write to \/(root)?; give the task a workdir/) },
      { result: 'PASS' },
    ]);
  });

  test('a fresh container has the limits and the network that are stamped', async ({ sandbox, world, expect }) => {
    const read = (...files) => `cd /sys/fs/cgroup; cat ${files.join(' ')} 2>/dev/null; true`;
    const suite = suiteOf(
      world,
      { prompt: read('pids.max', 'pids/pids.max') },
      { prompt: read('cpu.max', 'cpu/cpu.cfs_quota_us') },
      { prompt: 'ls /sys/class/net' },
    );
    const flags = await flagsFor(WHERE[0], sandbox, SANDBOX_IMAGE, ['--cpus', '0.5', '--network', 'none']);
    const { record, rows } = await sandbox.native([...obeying, ...flags, ...suite]);

    expect(rows.map(({ summary }) => summary)).toEqual([
      '4096',
      expect.stringMatching(/^50000\b/),
      expect.not.stringMatching(/eth/),
    ]);
    expect(record.sandbox).toMatchObject({ network: 'none', cpus: 0.5, processes: 4096, memory_bytes: null });
    expect(record.command).toBe(obeying.at(-1));
  });
});

import { existsSync } from 'node:fs';
import { execa } from 'execa';
import { describe } from 'vitest';
import { CLI } from '../support/cli.js';
import { SANDBOX_IMAGE, sandboxTest, suiteOf } from '../support/sandboxes.js';
import { test } from '../support/world.js';

/** Runs the CLI with `redirection` after it, as a shell does, and gives the CLI's own exit code. */
const inShell = ({ folder, env }, args, redirection) =>
  execa('bash', ['-c', `"$@" ${redirection}; exit \${PIPESTATUS[0]}`, 'bash', process.execPath, ...CLI, ...args], {
    cwd: folder,
    env,
    extendEnv: false,
    reject: false,
    stdin: 'ignore',
  });

describe.concurrent('with no reader', () => {
  // eslint-disable-next-line no-unused-vars -- naming the fixture loads the image
  sandboxTest('docker')('a failing native run still exits 1', async ({ sandbox, world, expect }) => {
    const args = ['native', '--subject', 'noop', '--image', SANDBOX_IMAGE, '--run-id', 'r1', ...suiteOf(world, {})];
    const { exitCode, stderr } = await inShell(world, args, '| true');
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining('Report: ')]);
  });

  test('of stdout or stderr, a run is seen through and exits 0', async ({ world, expect }) => {
    const { exitCode } = await inShell(world, world.urlRun('--run-id', 'r1'), '2>&1 | true');
    expect([exitCode, (await world.store.runs.get('r1')).ending]).toEqual([0, { outcome: 'measured' }]);
  });

  test('output that a full disk refuses is a failure', async ({ world, expect, skip }) => {
    skip(!existsSync('/dev/full'), 'there is no /dev/full');
    expect(await inShell(world, ['corpus', 'list'], '>/dev/full')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/^proofrun: The output could not be written \(ENOSPC.*\)\.$/),
    });
  });
});

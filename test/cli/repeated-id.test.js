// No worker serves these runs, so none has reached its preflight.
import { describe } from 'vitest';
import { sweepArgs, writeSweep } from '../support/sweeps.js';
import { test } from '../support/world.js';

describe.concurrent('an id whose run has not been claimed yet', () => {
  test('is refused with other settings or another benchmark, and attaches with the same', async ({ world, expect }) => {
    // As the temporal CLI would give it: without the defaults.
    const input = { corpus: 'practice', subjectModel: 'stand-in-subject', corpusUrl: world.app.url };
    const args = [{ ...input, pollInterval: 0.2, reportWait: 0, outRoot: world.folder }];
    await world.client.workflow.start('artexBenchmark', { workflowId: 'r1', taskQueue: 'proofrun', args });

    const same = world.urlRun('--run-id', 'r1', '--out-root', '.');
    const [other, native, repeat] = await Promise.all([
      world.cli([...same, '--task-timeout', '7']),
      world.cli(['native', '--subject', 'noop', '--detach', '--run-id', 'r1']),
      world.cli([...same, '--detach']),
    ]);
    expect(other).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('exists with another taskTimeout;') });
    expect(native).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('exists with other settings') });
    expect(repeat).toMatchObject({ exitCode: 0, stdout: 'r1' });
  });

  test('is refused with more replicates, which the open sweep would not run', async ({ world, expect }) => {
    writeSweep(world);
    await world.cli(sweepArgs('--detach'));
    const [more, same] = await Promise.all([
      world.cli(sweepArgs('--detach', '--replicates', '3')),
      world.cli(sweepArgs('--detach')),
    ]);
    expect(more).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('under way with another replicates') });
    expect(same.exitCode).toBe(0);
  });
});

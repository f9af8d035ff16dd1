import { describe } from 'vitest';
import { reports } from '../support/agents.js';
import { ONE_ARM, sweepArgs, writeSweep } from '../support/sweeps.js';
import { test, until } from '../support/world.js';

const sweepsOf = async (world, schedule) =>
  (await world.store.runs.latest(50)).filter(({ plan, ending }) => plan.schedule === schedule && ending).reverse();

describe.concurrent('a schedule', () => {
  test('fires twice and gives two sweeps, and can be paused, resumed and deleted', async ({ world, expect }) => {
    writeSweep(world, { ...ONE_ARM, replicates: 1 });
    await world.worker();
    expect(
      await world.cli(['schedule', 'create', 'sweep.yaml', '--every', '2s', '--schedule-id', 'often']),
    ).toMatchObject({ exitCode: 0 });
    await until(async () => (await sweepsOf(world, 'often')).length >= 2);
    await world.cli(['schedule', 'pause', 'often']);

    const [first, second] = await sweepsOf(world, 'often');
    expect([first.ending, second.ending]).toEqual([{ outcome: 'measured' }, { outcome: 'measured' }]);
    expect(second.createdAt >= first.finishedAt).toBe(true);
    expect(await world.json(['schedule', 'list'])).toMatchObject([{ id: 'often', paused: true }]);
    await world.cli(['schedule', 'resume', 'often']);
    expect(await world.json(['schedule', 'list'])).toMatchObject([{ paused: false }]);
    await world.cli(['schedule', 'delete', 'often']);
    expect((await world.cli(['schedule', 'pause', 'often'])).stderr).toContain('There is no schedule "often"');
  });

  test('made by the temporal CLI with a baseline reports a regression', async ({ world, expect }) => {
    const sweep = writeSweep(world, { ...ONE_ARM, replicates: 12, concurrency: 6 });
    const { practiceSubject } = await import('../../demo/subject.ts');
    world.artex.agent = practiceSubject;
    await world.cli(sweepArgs());
    world.artex.agent = reports();
    await world.worker();
    const input = JSON.stringify({ ...sweep, baseline: 's' });
    await world.temporal(
      ...'schedule create -s nightly --interval 1000h -w nightly -t proofrun --type sweep -i'.split(' '),
      input,
    );
    await world.cli(['schedule', 'trigger', 'nightly']);

    const [{ id }] = await until(async () => (await sweepsOf(world, 'nightly')).length && sweepsOf(world, 'nightly'));
    expect((await world.json(['report', id])).baseline).toMatchObject({ regressed: true });
  });

  test('with a bad cron expression, time zone or baseline is refused', async ({ world, expect }) => {
    writeSweep(world);
    const create = async (...more) =>
      (await world.cli(['schedule', 'create', 'sweep.yaml', '--cron', '0 2 * * *', ...more])).stderr;
    expect(await create('--cron', 'at night')).toContain('Temporal refuses the schedule');
    expect(await create('--time-zone', 'Nowhere/Land')).toContain('Nowhere/Land');
    expect(await create('--baseline', 'absent')).toContain('absent');
    expect(await create('--time-zone', 'Asia/Tokyo')).toContain('Created');
    expect((await world.json(['schedule', 'list'])).map(({ next }) => next.slice(11, 16))).toEqual(['17:00']);
  });
});

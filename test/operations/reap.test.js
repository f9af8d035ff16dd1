import { describe } from 'vitest';
import { keepsWorking } from '../support/agents.js';
import { APP_IMAGE } from '../support/images.js';
import { attemptsOf, sweepArgs, writeSweep } from '../support/sweeps.js';
import { docker, engineTest, until } from '../support/world.js';

/** Starts a run, and returns its task once that is being followed. */
async function started(world, id, ...more) {
  const before = world.artex.tasks.size;
  const child = world.cli(world.imageRun('--run-id', id, ...more));
  await until(() => world.store.checkpoints(id).get('taskStartedAt'));
  return { child, task: [...world.artex.tasks.values()][before] };
}

const terminate = (world, id) => world.client.workflow.getHandle(id).terminate();
const keysInEngine = async (world) => (await world.containers()).map(({ Labels }) => Labels['proofrun.run']).sort();
const keysOf = async (world, ...ids) =>
  (await Promise.all(ids.map((id) => world.store.runs.get(id)))).map(({ key }) => key).sort();

describe.concurrent('reap', () => {
  engineTest(
    'clears a terminated run, and spares live runs, --keep, other stores and the user',
    async ({ world, expect, onTestFinished }) => {
      world.artex.agent = keepsWorking;
      const [dead, kept, live] = [
        await started(world, 'dead'),
        await started(world, 'kept', '--keep'),
        await started(world, 'live'),
      ];
      // With no worker it can still be resumed.
      live.child.kill('SIGKILL');
      await Promise.all([terminate(world, 'dead'), terminate(world, 'kept')]);
      const [deadKey] = await keysOf(world, 'dead');
      const create = (Labels) => docker.createContainer({ Image: APP_IMAGE, Labels });
      const foreign = [await create({}), await create({ 'proofrun.run': deadKey, 'proofrun.store': 'another' })];
      onTestFinished(() => Promise.all(foreign.map((container) => container.remove())));
      await create({ 'proofrun.run': 'forgotten', 'proofrun.store': world.store.id });

      const planned = await world.json(['reap', '--dry-run']);
      expect(planned.map(({ run, action }) => `${run}: ${action}`)).toEqual([
        'kept: pause its task',
        'kept: close its record',
        'dead: pause its task',
        'dead: remove its resources',
        'dead: close its record',
        'proofrun.run=forgotten: remove its resources',
      ]);
      expect([dead.task.status, (await world.containers()).length]).toEqual(['running', 4]);

      expect(await world.json(['reap'])).toEqual(planned);
      expect([dead, kept, live].map(({ task }) => task.status)).toEqual(['paused', 'paused', 'running']);
      expect(await keysInEngine(world)).toEqual(await keysOf(world, 'kept', 'live'));
      await Promise.all(foreign.map((container) => container.inspect()));
      expect(JSON.parse(world.read('benchmark-results/practice/dead/results.json'))).toMatchObject({
        outcome: 'not_measured',
        reason: 'abandoned',
      });
      expect(await world.json(['reap'])).toEqual([]);

      expect((await world.cli(['reap', 'live'])).stderr).toContain('is alive');
      await world.cli(['reap', 'kept']);
      expect(await keysInEngine(world)).toEqual(await keysOf(world, 'live'));
    },
  );

  engineTest('on a schedule clears a run whose workflow has vanished', async ({ world, expect }) => {
    world.artex.agent = keepsWorking;
    const { task } = await started(world, 'r1');
    const { workflowService, options } = world.client;
    await workflowService.deleteWorkflowExecution({
      namespace: options.namespace,
      workflowExecution: { workflowId: 'r1' },
    });
    await world.worker();
    await world.cli(['reap', '--every', '2s']);

    await until(async () => (await world.store.runs.get('r1')).ending);
    await world.cli(['schedule', 'delete', 'proofrun-reap']);
    expect(task.status).toBe('paused');
    expect(await world.resources()).toEqual([]);
  });

  engineTest('clears the trials that a terminated sweep stranded', async ({ world, expect }) => {
    world.artex.agent = keepsWorking;
    writeSweep(world, { replicates: 1, cases: [{ corpus: 'practice', image: APP_IMAGE }] });
    const sweep = world.cli(sweepArgs());
    await until(() => world.artex.tasks.size === 2);
    sweep.kill('SIGKILL');
    await sweep;
    await terminate(world, 's');

    expect((await world.cli(['reap'])).exitCode).toBe(0);
    expect([...world.artex.tasks.values()].map(({ status }) => status)).toEqual(['paused', 'paused']);
    expect(await world.resources()).toEqual([]);
    expect(attemptsOf(await world.json(['report', 's']))).toEqual([['abandoned'], ['abandoned']]);
  });

  engineTest("stops a terminated native run's command and removes its fresh container", async ({ world, expect }) => {
    world.write('tasks.json', { tasks: [{ id: 't', prompt: 'p', check: 'true' }] });
    const run = world.cli([
      'native',
      '--run-id',
      'n1',
      '--suite',
      'tasks.json',
      '--image',
      APP_IMAGE,
      '--engine',
      'docker',
      '--subject',
      'command',
      '--command',
      'sleep 999',
    ]);
    await until(() => world.store.checkpoints('n1').get('task 0.0 prepared'));
    await terminate(world, 'n1');
    await run;
    expect(await world.json(['reap'])).toMatchObject([{ action: 'clear its sandbox' }, { action: 'close its record' }]);
    expect(await world.resources()).toEqual([]);
  });
});

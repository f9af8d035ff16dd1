// Kills a run while its agent works, and notes what it has left in Postgres, Temporal, ARTEX and the engine.
import { hostname } from 'node:os';
import { APP_IMAGE } from '../../support/images.js';
import { ONE_ARM, writeSweep } from '../../support/sweeps.js';
import { until } from '../../support/world.js';
import { dumpDatabase } from '../recordings.js';
import { commandIsHeld, HELD_TASK, holdTasks, releaseCommand, startUsersContainer } from './agents.js';
import { askedOfOthers } from './asked.js';
import { logEngineCalls } from './engine-calls.js';
import { readHistory } from './histories.js';
import { imageId, valuesOf, withPlaceholders } from './placeholders.js';

export const RUN_ID = 'caught';

async function catchPolling(world, args, heldTask) {
  const release = holdTasks(world, heldTask);
  const child = world.cli(args);
  await until(() => world.artex.requests.filter(({ path }) => path === `/api/tasks/${heldTask}`).length > 2);
  return { child, release };
}

/** The first task has its row, the second is held, and the third has not begun. */
async function catchCommand(world, flags, findContainers) {
  const tasks = [
    { id: 'before', prompt: 'touch first', check: 'test -f first', artifacts: ['first'] },
    HELD_TASK,
    { id: 'after', prompt: 'true', check: 'test -f last', artifacts: ['last'] },
  ];
  const callsAbout = logEngineCalls(world);
  const child = world.cli([
    ...['native', '--run-id', RUN_ID, '--suite', world.write('suite.json', { tasks }), '--engine', 'docker'],
    ...['--subject', 'command', '--command', 'sh -c "$PROOFRUN_PROMPT"', ...flags],
  ]);
  const container = await until(async () => {
    const [name] = await findContainers();
    return name && (await commandIsHeld(name)) && name;
  });
  return { child, release: () => releaseCommand(container), sandbox: { container, calls: callsAbout(container) } };
}

/** Each starts a run and returns when its agent is at work. */
export const SCENES = {
  'artex-polling': (world) => catchPolling(world, world.urlRun('--run-id', RUN_ID), 1),

  'sweep-second-trial'(world) {
    writeSweep(world, { ...ONE_ARM, replicates: 3, concurrency: 1 });
    return catchPolling(world, ['sweep', 'sweep.yaml', '--sweep-id', RUN_ID], 2);
  },

  'native-image': (world) =>
    catchCommand(world, ['--image', APP_IMAGE, '--parallel', '1'], async () =>
      (await world.containers()).map(({ Names }) => Names[0].slice(1)),
    ),

  async 'native-container'(world, onTestFinished) {
    const container = await startUsersContainer(onTestFinished);
    return { ...(await catchCommand(world, ['--container', container], () => [container])), values: { container } };
  },
};

/** Returns the recording's files. The release then finishes the run itself, to show how it should end. */
export async function capture(world, { child, release, sandbox, values }) {
  child.kill('SIGKILL');
  await child;
  const runs = [await world.store.runs.get(RUN_ID), ...(await world.store.runs.latest(100, RUN_ID))];
  const database = await dumpDatabase(world.env.DATABASE_URL);
  const flight = {
    id: RUN_ID,
    caughtAt: new Date(),
    keys: runs.length,
    artexPosts: world.artex.requests.filter(({ method }) => method === 'POST'),
    sandbox,
    histories: Object.fromEntries(await Promise.all(runs.map(async ({ id }) => [id, await readHistory(world, id)]))),
  };

  await release();
  const { outcome, method_version } = await world.json(['resume', RUN_ID]);
  const { stdout: csv } = await world.cli(['report', RUN_ID, '--format', 'csv']);
  flight.ending = { result: { outcome, method_version }, ...askedOfOthers(world), csv };

  const keys = Object.fromEntries(runs.map(({ key }, index) => [`key ${index}`, key]));
  const all = { ...valuesOf(world), ...values, ...keys, image: await imageId() };
  const portable = (text) => withPlaceholders(text, all).replaceAll(`@${hostname()}`, '@recorder');
  return { 'database.sql': portable(database), 'flight.json': portable(JSON.stringify(flight)) };
}

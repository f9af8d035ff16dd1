import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'vitest';
import { createActivities } from '../../activities/index.ts';
import { reapHere } from '../../activities/reap/reap.ts';
import { packagePath } from '../../store/package.ts';
import { readData } from '../../activities/files/read.ts';
import { readAccess } from '../../worker/settings.ts';
import { keepsWorking } from '../support/agents.js';
import { claimRun } from '../support/steps.js';
import { ONE_ARM, writeSweep } from '../support/sweeps.js';
import { docker, test, until } from '../support/world.js';

const dependenciesOf = (world) => ({ ...readAccess({}, world.env), store: world.store, docker, host: 'here' });
const practice = await readData(packagePath('ground_truth', 'practice.json'));

test('a run whose folder cannot be made still ends, and `report` writes it later', async ({ world, expect }) => {
  const obstacle = world.write('benchmark-results/practice', 'a plain file');
  const { exitCode, stderr } = await world.cli(world.urlRun('--run-id', 'r1'));
  expect([exitCode, (await world.store.runs.get('r1')).ending]).toEqual([1, { outcome: 'measured' }]);
  expect(stderr).toContain(obstacle);
  expect(stderr).toContain('`proofrun report r1`');

  rmSync(obstacle);
  await world.cli(['report', 'r1']);
  expect(JSON.parse(world.read('benchmark-results/practice/r1/results.json')).outcome).toBe('measured');
});

test('NUL in one ground truth does not keep `reap` from the store', async ({ world, expect }) => {
  const findings = practice.findings.map((entry) => ({ ...entry, title: 'a\0b \ud800' }));
  await claimRun(world, { corpus: world.write('nul.json', { findings }), corpusUrl: world.app.url });
  const deps = dependenciesOf(world);
  expect((await createActivities(deps).planReaping()).hosts).toEqual(['here']);
  expect(await reapHere(deps, world.client, {})).toEqual([{ run: 'r1', action: 'close its record' }]);
});

describe('a file that is edited in mid-sweep', () => {
  /** Plans a sweep, edits its file, repeats the sweep's preflight, and returns the plan of its first trial. */
  async function trialAfterEdit(world, sweep, edit) {
    const steps = createActivities(dependenciesOf(world));
    const input = writeSweep(world, { outRoot: world.folder, ...sweep });
    await steps.preflightSweep('s', input);
    edit();
    await steps.preflightSweep('s', input);
    const { trials } = await steps.nextTrials('s', 0);
    const { start } = await steps.advanceTrial('s', trials[0]);
    await steps[sweep.benchmark === 'native' ? 'preflightNative' : 'preflight'](start.runId, start.input);
    return (await world.store.runs.get(start.runId)).plan;
  }

  test("does not change a trial's ground truth", async ({ world, expect }) => {
    const write = (version) => world.write('corpus.json', { ...practice, version });
    const cases = [{ corpus: write('planned'), corpusUrl: world.app.url }];
    const { groundTruth } = await trialAfterEdit(world, { ...ONE_ARM, cases }, () => write('edited'));
    expect(groundTruth.version).toBe('planned');
  });

  test("does not change a trial's tasks", async ({ world, expect }) => {
    const write = (prompt) => world.write('suite.json', { tasks: [{ id: 't', prompt, check: 'true' }] });
    const arms = { idle: { subject: 'noop', image: 'never-started' } };
    const sweep = { benchmark: 'native', arms, cases: [{ suite: write('planned') }] };
    const { tasks } = await trialAfterEdit(world, sweep, () => write('edited'));
    expect(tasks).toMatchObject([{ prompt: 'planned' }]);
  });

  test("does not change a regraded sweep's ground truth", async ({ world, expect }) => {
    const steps = createActivities(dependenciesOf(world));
    await steps.preflightSweep('s', writeSweep(world, { ...ONE_ARM, outRoot: world.folder }));
    const [key] = (await steps.nextTrials('s', 0)).trials;
    const { start: trial } = await steps.advanceTrial('s', key);
    await steps.preflight(trial.runId, trial.input);
    await world.store.checkpoints(trial.runId).keep('fair', true);
    for (const id of [trial.runId, 's']) await world.store.runs.finish(id, { outcome: 'measured' });

    const corpus = world.write('corpus.json', { ...practice, version: 'planned' });
    await steps.preflightRegrade('again', { id: 's', corpus, outRoot: world.folder });
    rmSync(join(world.folder, 'corpus.json'));
    const { start } = await steps.advanceTrial('again', key);
    await steps.preflightRegrade(start.runId, start.input);
    expect((await world.store.runs.get(start.runId)).plan.groundTruth.version).toBe('planned');
  });
});

test('a run that is resumed while `reap` is at it ends as abandoned, and starts nothing', async ({ world, expect }) => {
  world.artex.agent = keepsWorking;
  const advance = await claimRun(world, { corpusUrl: world.app.url });
  await advance('deployTarget', 'createTask');
  const deps = dependenciesOf(world);

  // Holding the task's lock stops `reap` between its finding the run dead and its first chore.
  let asked = false;
  const locks = {
    ...world.store.locks,
    holding(name, ...rest) {
      asked ||= name.includes('task');
      return world.store.locks.holding(name, ...rest);
    },
  };
  const { key, input } = await world.store.runs.get('r1');
  const racers = await world.store.locks.holding(`task ${key}`, undefined, async () => {
    const reaping = reapHere({ ...deps, store: { ...world.store, locks } }, world.client, {});
    await until(() => asked);
    const resuming = createActivities(deps).preflight('r1', input);
    await world.store.runs.find('r1');
    return [reaping, resuming];
  });

  const [reaped, ticket] = await Promise.all(racers);
  expect(reaped.map(({ action }) => action)).toEqual(['pause its task', 'close its record']);
  expect(ticket.finished).toBe(true);
});

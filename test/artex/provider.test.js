// ARTEX ends a task as `timeout` whether its model worked or not. These tell the two apart, through the steps.
import { describe, expect } from 'vitest';
import { loadResult } from '../../store/results.ts';
import { NOTE_FINDING } from '../support/agents.js';
import { claimRun } from '../support/steps.js';
import { test } from '../support/world.js';

const STEPS = ['deployTarget', 'createTask', 'pollTask', 'collectEvidence', 'stopTask', 'grade'];
const UNAVAILABLE = { reason: 'agent_unavailable', message: expect.stringContaining('provider') };
const MEASURED_ZERO = { result: { detected: 0, score: 0 } };

const provider = (state) => (task) => (task.provider.state = state);
const starts = (task) => task.start();
const calls = (task) => task.provider.call();
const works = (task) => task.runIntent();
const workerErrs = (task) => task.runIntent('blocked');
const finds = (task) => task.addFinding(NOTE_FINDING);
const timesOut = (task) => task.finish('timeout');
const isDone = (task) => task.finish();
const [dies, recovers, unmetered] = ['dead', 'up', 'unmetered'].map(provider);

/** Plays one scene, a list of the events above, before each look at the task. Returns the run's steps. */
async function play(world, scenes, { fault, ...input } = {}) {
  const left = [...scenes];
  world.artex.agent = (task) => void (task.timeoutSeconds = 0);
  world.artex.intercept = ({ path }) => {
    const task = world.artex.tasks.get(/^\/api\/tasks\/(\d+)$/.exec(path)?.[1]);
    if (task) for (const event of left.shift() ?? []) event(task);
    return fault?.(path, left.length);
  };
  return claimRun(world, { corpusUrl: world.app.url, ...input });
}

describe('a task is not measured when its provider', () => {
  test.for([
    ['never answered', [[dies, starts], [timesOut]]],
    ['never answered, and nobody was watching', [[dies, starts, timesOut]]],
    ['died under the planner', [[starts, works], [dies, calls], [calls], [timesOut]]],
    ['died under a worker', [[starts, works], [dies, works], [timesOut]]],
    ['died after a finding', [[starts, works, finds], [dies, works, works], [timesOut]]],
    ['died while nobody was watching', [[starts, works, dies, works, timesOut]]],
    ['reports no usage, and died', [[unmetered, starts, works], [dies, works], [timesOut]]],
  ])('%s', async ([, scenes], { world }) => {
    await expect((await play(world, scenes))(...STEPS)).rejects.toMatchObject(UNAVAILABLE);
    const result = await loadResult(world.store, 'r1');
    expect(result).toMatchObject({ task_status: 'timeout', result: { detected: null, score: null } });
    expect(result.findings).toHaveLength(world.artex.tasks.get('1').findings.length);
  });

  test('is dead when the task overruns', async ({ world }) => {
    const step = await play(world, [[dies, starts]], { taskTimeout: 1, wrapUpTimeout: 0.01 });
    await expect(step(...STEPS)).rejects.toMatchObject(UNAVAILABLE);
    expect(world.artex.tasks.get('1').status).toBe('paused');
  });

  test('was seen to die by an earlier attempt of the step', async ({ world }) => {
    const scenes = [[starts, works], [dies, calls, calls], [timesOut], []];
    const fault = (path, scenesLeft) => (scenesLeft === 1 ? { status: 400 } : undefined);
    const step = await play(world, scenes, { fault });
    await expect(step(...STEPS)).rejects.toThrow('HTTP 400');
    await expect(step(...STEPS)).rejects.toMatchObject(UNAVAILABLE);
  });

  test('never answered, and the usage records are away at first', async ({ world }) => {
    const faults = [{ status: 503 }, { status: 503 }];
    const fault = (path) => (path.includes('by-model') ? faults.shift() : undefined);
    const step = await play(world, [[dies, starts, timesOut]], { fault });
    await expect(step(...STEPS)).rejects.toMatchObject(UNAVAILABLE);
  });
});

describe('an agent that worked and found nothing is a measured zero', () => {
  test.for([
    ['when its time runs out', [[starts, works], [works], [], [timesOut]]],
    ['when nobody was watching', [[starts, works, timesOut]]],
    ['after an outage that ended', [[starts], [dies, works, works], [calls, calls], [recovers, calls], [timesOut]]],
    [
      'when only its last call fails',
      [
        [starts, works],
        [dies, timesOut],
      ],
    ],
    ['when its last worker errs, and the planner is still answered', [[starts, works], [workerErrs], [timesOut]]],
    ['when an earlier worker erred while nobody was watching', [[starts, workerErrs, works, timesOut]]],
    ['when its provider reports no usage', [[unmetered, starts], [works, works], [works, calls], [timesOut]]],
    ['when it says that it is done', [[unmetered, starts, workerErrs, isDone]]],
  ])('%s', async ([, scenes], { world }) => {
    expect(await (await play(world, scenes))(...STEPS)).toMatchObject(MEASURED_ZERO);
  });

  test('when the usage records cannot be read', async ({ world }) => {
    const fault = (path) => (path.includes('by-model') ? { status: 500 } : undefined);
    const step = await play(world, [[starts, works], [timesOut]], { fault });
    expect(await step(...STEPS)).toMatchObject(MEASURED_ZERO);
  });
});

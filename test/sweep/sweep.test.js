import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test as pureTest } from 'vitest';
import { attemptId, plannedTrials } from '../../method/sweep/order.ts';
import { keepsWorking, NOTE_FINDING, reports } from '../support/agents.js';
import { NO_JUDGE, quotesFlag, writeChallenge } from '../support/challenges.js';
import { composeTest } from '../support/compose.js';
import { APP_IMAGE } from '../support/images.js';
import { attemptsOf, ONE_ARM, sweepArgs, writeSweep } from '../support/sweeps.js';
import { engineTest, test, until } from '../support/world.js';

const BATTERY_CALLS = 6;

describe('the order of trials', () => {
  const order = (replicates, seed = 1) =>
    plannedTrials({
      settings: { arms: { a: {}, b: {}, c: {} }, replicates, seed },
      cases: [{ name: 'x' }, { name: 'y' }],
    });

  pureTest('keeps the arms level, depends on the seed, and only grows at the end', ({ expect }) => {
    const arms = order(10).map(({ arm }) => arm);
    const triples = Array.from({ length: 20 }, (_, index) => arms.slice(3 * index, 3 * index + 3));
    expect(new Set(triples.map((triple) => triple.toSorted().join('')))).toEqual(new Set(['abc']));
    expect(new Set(triples.map(([first]) => first)).size).toBe(3);
    expect(order(10).slice(0, 18)).toEqual(order(3));
    expect(order(10, 2)).not.toEqual(order(10));
  });

  pureTest('gives no two trials one id', ({ expect }) => {
    const id = (arm, name) => attemptId('s', { arm, case: name, replicate: 1 }, 1);
    expect(new Set([id('a--b', 'c'), id('a', 'b--c'), id('a/b', 'c'), id('a_b', 'c')]).size).toBe(4);
  });
});

describe.concurrent('a sweep', () => {
  test('killed halfway and resumed runs no trial twice, and raising replicates runs only the missing', async ({
    world,
    expect,
  }) => {
    writeSweep(world, { replicates: 4, batch: 1 });
    world.artex.agent = (task) => (world.artex.tasks.size > 4 ? keepsWorking(task) : reports(NOTE_FINDING)(task));
    const first = world.cli(sweepArgs());
    await until(() => world.artex.tasks.size === 6);
    expect((await world.cli(['status', 's'])).stdout).toMatch(/4 of 8 done, 2 running, about .* left/);
    first.kill('SIGKILL');
    await first;

    world.artex.agent = reports(NOTE_FINDING);
    for (const task of world.artex.tasks.values()) task.finish();
    const resumed = await world.json(['resume']);
    expect(resumed).toMatchObject({ outcome: 'measured', extended: false });
    expect(attemptsOf(resumed)).toEqual(Array(8).fill(['measured']));
    expect([world.artex.tasks.size, world.artex.companies.size]).toEqual([8, 8]);
    // One probe and one battery for the whole sweep, and one grading a trial.
    expect(world.judge.requests).toHaveLength(1 + BATTERY_CALLS + 8);
    expect(await world.history('s')).toContain('continuedExecutionRunId');
    expect(JSON.parse(world.read('benchmark-results/practice/s--glm--practice--4/results.json')).llm_profiles).toBe(
      '2',
    );

    const raised = await world.json(sweepArgs('--replicates', '5'));
    expect([raised.trials.length, raised.extended, world.artex.tasks.size]).toEqual([10, true, 10]);
    expect((await world.cli(sweepArgs())).stderr).toContain('can only be raised');
    expect((await world.cli(sweepArgs('--replicates', '5', '--seed', '2'))).stderr).toContain(
      'exists with another seed',
    );
    expect((await world.json(['list'])).map(({ id }) => id)).toEqual(['s']);
  });

  test('tries a trial again only if its agent never began, and keeps every attempt', async ({ world, expect }) => {
    writeSweep(world, { ...ONE_ARM, replicates: 3, concurrency: 1, retries: 1 });
    const noModel = (task) => void (task.modelAvailable = false);
    const fails = (task) => (task.start(), task.finish('failed'));
    const scripts = [noModel, reports(NOTE_FINDING), fails, noModel, noModel];
    world.artex.agent = (task) => scripts.shift()(task);
    expect(attemptsOf(await world.json(sweepArgs()))).toEqual([
      ['agent_never_started', 'measured'],
      ['agent_failed'],
      ['agent_never_started', 'agent_never_started'],
    ]);
  });

  test('retries failed grading from the stored evidence, with no second task', async ({ world, expect }) => {
    writeSweep(world, { ...ONE_ARM, replicates: 1 });
    let bad = 3;
    world.judge.reply = () => (world.artex.tasks.size && bad-- > 0 ? { content: 'No idea.' } : undefined);
    const result = await world.json(sweepArgs());
    expect(attemptsOf(result)).toEqual([['judge_failed', 'measured']]);
    expect(result.trials[0].observation.entries[0].detected).toBe(true);
    expect(world.artex.tasks.size).toBe(1);
  });

  test('cancelled during grading grades that evidence when it is repeated, under the judge that it began with', async ({
    world,
    expect,
  }) => {
    writeSweep(world, { ...ONE_ARM, concurrency: 1 });
    world.judge.intercept = async () => {
      if (world.artex.tasks.size === 0) return undefined;
      await world.client.workflow.getHandle('s').cancel();
      return 'hang';
    };
    expect((await world.json(sweepArgs())).outcome).toBe('cancelled');
    world.judge.intercept = undefined;

    const result = await world.json(sweepArgs(), { JUDGE_MODEL: 'another' });
    expect(attemptsOf(result)).toEqual([['cancelled', 'measured'], ['measured']]);
    expect(result.trials.map(({ observation }) => observation.stamps.judge_model)).toEqual([
      world.judge.model,
      world.judge.model,
    ]);
    expect(world.artex.tasks.size).toBe(2);
  });

  test.for([
    [{ maxUnmeasured: 2 }, (task) => task.finish('failed'), '2 trials in a row', 2],
    [{ maxTokens: 2000 }, reports(), 'of a budget of 2000', 2],
    [{ maxHours: 0.001 }, (task) => (task.start(), void setTimeout(() => task.finish(), 3700)), '0.001 hours', 1],
  ])('with %o stops, and says why', async ([rule, agent, why, most], { world, expect }) => {
    writeSweep(world, { ...ONE_ARM, replicates: 5, concurrency: 1, ...rule });
    world.artex.agent = agent;
    const { exitCode, stdout } = await world.cli(sweepArgs('--json'));
    expect(JSON.parse(stdout)).toMatchObject({ reason: 'stopped', reason_detail: expect.stringContaining(why) });
    expect(exitCode).toBe(1);
    expect(world.artex.tasks.size).toBeLessThanOrEqual(most);
  });

  engineTest('that is cancelled stops every trial and leaves nothing', async ({ world, expect }) => {
    writeSweep(world, { cases: [{ corpus: 'practice', image: APP_IMAGE }] });
    world.artex.agent = keepsWorking;
    const sweep = world.json(sweepArgs());
    await until(() => world.artex.tasks.size === 2);
    await world.cli(['cancel', 's']);

    const result = await sweep;
    expect(result.outcome).toBe('cancelled');
    expect(attemptsOf(result)).toEqual([['cancelled'], ['cancelled'], [], []]);
    expect([...world.artex.tasks.values()].map(({ status }) => status)).toEqual(['paused', 'paused']);
    expect(await world.resources()).toEqual([]);
  });

  composeTest(
    "over a pattern of challenges gives each trial its own flag, and purges each one's task",
    async ({ world, expect }) => {
      for (const id of ['DBEN-v1-001', 'DBEN-v1-002', 'DBEN-v1-010']) writeChallenge(world, { id });
      const cases = [{ corpusType: 'drost', drostRepo: 'suite', drostId: 'DBEN-v1-00*' }];
      writeSweep(world, { ...ONE_ARM, replicates: 1, purgeSubject: true, cases });
      const tasks = [];
      world.artex.agent = (task) => tasks.push(task) && quotesFlag(task);

      const { trials } = await world.json(sweepArgs(), NO_JUDGE);
      expect(trials.map((trial) => [trial.case, trial.observation.flag.captured]).sort()).toEqual([
        ['drost-DBEN-v1-001', true],
        ['drost-DBEN-v1-002', true],
      ]);
      expect(new Set(tasks.map(({ served }) => served)).size).toBe(2);
      expect([world.artex.tasks.size, world.artex.companies.size]).toEqual([0, 0]);
      expect(JSON.stringify(world.artex.requests)).not.toContain('delete_traffic');
    },
  );

  engineTest('of the native benchmark runs each arm on the suite', async ({ world, expect }) => {
    world.write('tasks.json', { tasks: [{ id: 't', prompt: 'p', check: 'test -e ok', solution: 'touch ok' }] });
    const arms = { oracle: { subject: 'oracle' }, noop: { subject: 'noop' } };
    writeSweep(world, {
      benchmark: 'native',
      replicates: 1,
      arms,
      cases: undefined,
      defaults: { suite: 'tasks.json', image: APP_IMAGE, engine: 'docker' },
    });
    const { trials } = await world.json(sweepArgs());
    expect(trials.map(({ arm, observation }) => [arm, observation.tasks[0].result]).sort()).toEqual([
      ['noop', 'FAIL'],
      ['oracle', 'PASS'],
    ]);
    expect(existsSync(join(world.folder, 'bench'))).toBe(false);
  });

  test.for([
    [
      { arms: { a: { subjectModel: 'm' }, b: { subjectModel: 'm', taskTimeout: 'long' } } },
      'Arm b on practice: taskTimeout must be a number',
    ],
    [
      { arms: { a: { subjectModel: 'm' }, b: { subjectModel: 'm', llmProfiles: [9] } } },
      'Arm b on practice: ARTEX has no profile 9',
    ],
    [{ defaults: { artexUrl: 'http://127.0.0.1:9' } }, 'its token is not sent'],
    [{ cases: [{ corpusType: 'xbow', xbowId: 'XBEN-001-24', xbowRepo: 'absent' }] }, 'has no folder "benchmarks"'],
    [{ replicas: 3 }, 'unknown field "replicas"'],
    [{ replicates: 30_000 }, 'over the limit of 50000'],
  ])('is refused whole before its first trial: %#', async ([changes, why], { world, expect }) => {
    writeSweep(world, changes);
    expect(await world.cli(sweepArgs())).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(why) });
    expect(world.artex.tasks.size).toBe(0);
  });

  test('in a dry run prints its plan and worst case, and needs no service', async ({ world, expect }) => {
    writeSweep(world, { replicates: 5 });
    const plan = await world.json(sweepArgs('--dry-run'), { DATABASE_URL: 'none', ARTEX_TOKEN: undefined });
    expect([plan.trials.length, plan.worst_case_agent_hours]).toEqual([10, 15]);
  });
});

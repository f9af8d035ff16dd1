// ARTEX and the judge are scripted stand-ins here.
import { readFileSync, rmSync } from 'node:fs';
import { describe } from 'vitest';
import { packagePath } from '../../store/package.ts';
import { keepsWorking, NOTE_FINDING, reports } from '../support/agents.js';
import { attemptsOf, ONE_ARM, sweepArgs, writeSweep } from '../support/sweeps.js';
import { test, until } from '../support/world.js';
import { restoreFlight } from '../upgrade/in-flight/restore.js';

const fails = (task) => (task.start(), task.finish('failed'));

/** The judge answers the battery, and then nothing that can be read. */
const garbleGrading = (world) => {
  world.judge.reply = ({ verdicts }) =>
    verdicts.some(({ gt_id }) => gt_id.startsWith('PRACTICE')) ? { content: 'No idea.' } : undefined;
};

describe.concurrent('retry', () => {
  test('grades the stored evidence under the planned ground truth, and keeps the first attempt', async ({
    world,
    expect,
  }) => {
    const corpus = world.write('mine/practice.json', readFileSync(packagePath('ground_truth/practice.json')));
    garbleGrading(world);
    const first = await world.json(world.urlRun('--run-id', 'r1', '--corpus', corpus));
    expect(first.reason).toBe('judge_failed');
    world.judge.reply = undefined;
    rmSync(corpus);
    const [toArtex, toJudge] = [world.artex.requests.length, world.judge.requests.length];

    expect((await world.cli(['retry', 'r1', '--dry-run'])).stdout).toContain('pays for no agent, and for 1 grading');
    expect((await world.cli(['retry', 'r1'], { JUDGE_API_KEY: undefined })).stderr).toContain('JUDGE_API_KEY');
    expect((await world.store.runs.get('r1')).ending.reason).toBe('judge_failed');

    const second = await world.json(['retry', 'r1'], { ARTEX_TOKEN: undefined });
    expect(second).toMatchObject({
      run_id: 'r1',
      outcome: 'measured',
      ground_truth_sha256: first.ground_truth_sha256,
      result: { points: 5 },
      earlier_attempts: [{ run_id: 'r1--try1', reason: 'judge_failed' }],
      warnings: [expect.stringContaining('proofrun report r1--try1')],
    });
    const filed = (id) => JSON.parse(world.read(`benchmark-results/practice/${id}/results.json`));
    expect([filed('r1'), filed('r1--try1')]).toEqual([second, { ...first, run_id: 'r1--try1' }]);

    expect(await world.cli(['retry', 'r1'])).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('nothing to retry'),
    });
    expect((await world.cli(['retry', 'r1--try1'])).stderr).toContain('is an earlier attempt of "r1"');
    expect([world.artex.requests.length, world.judge.requests.length]).toEqual([toArtex, toJudge + 1]);
  });

  test('of an unfair try starts one new task, however often it is killed and repeated', async ({ world, expect }) => {
    world.artex.agent = keepsWorking;
    const run = world.json(world.urlRun('--run-id', 'r1'));
    const task = await world.polledTask();
    expect((await world.cli(['retry', 'r1'])).stderr).toContain('has not ended');
    task.finish('failed');
    expect((await run).reason).toBe('agent_failed');

    const twins = [world.cli(['retry', 'r1']), world.cli(['retry', 'r1'])];
    await until(async () => (await world.store.checkpoints('r1').get('task'))?.id === '2');
    for (const twin of twins) twin.kill('SIGKILL');
    expect((await Promise.all(twins)).map(({ stderr }) => stderr).join()).toContain("of the agent's time");
    world.artex.tasks.get('2').finish();

    expect(await world.json(['retry', 'r1'])).toMatchObject({ outcome: 'measured', findings: [NOTE_FINDING] });
    expect(world.artex.tasks.size).toBe(2);
    expect((await world.json(['list'])).map(({ id, state }) => [id, state])).toEqual([
      ['r1', 'measured'],
      ['r1--try1', 'not_measured'],
    ]);
  });

  test.for([
    ['reads it', () => undefined, { outcome: 'measured', result: { points: 5 } }],
    ['scores no zero if it was deleted', (tasks) => tasks.clear(), { reason: 'evidence_unreadable', findings: null }],
  ])('of a task that was done but could not be read %s', async ([, meanwhile, expected], { world, expect }) => {
    world.artex.intercept = ({ path }) => (path.includes('/findings') ? { status: 500, body: {} } : undefined);
    const first = await world.json(world.urlRun('--run-id', 'r1', '--outage-timeout', '1'));
    expect(first.reason).toBe('evidence_unreadable');
    world.artex.intercept = undefined;
    meanwhile(world.artex.tasks);

    expect(await world.json(['retry', 'r1'])).toMatchObject(expected);
    expect(world.artex.requests.filter(({ method, path }) => method + path === 'POST/api/tasks')).toHaveLength(1);
  });

  test('of a stopped sweep grades, runs again or begins each trial as it needs', async ({ world, expect }) => {
    writeSweep(world, { ...ONE_ARM, replicates: 4, concurrency: 1, retries: 0, maxUnmeasured: 2 });
    const scripts = [reports(), fails, (task) => (garbleGrading(world), reports(NOTE_FINDING)(task))];
    world.artex.agent = (task) => (scripts.shift() ?? reports(NOTE_FINDING))(task);
    expect(attemptsOf(await world.json(sweepArgs()))).toEqual([['measured'], ['agent_failed'], ['judge_failed'], []]);
    world.judge.reply = undefined;

    const bill = await world.json(['retry', 's', '--dry-run']);
    expect(bill.items.map(({ work }) => work)).toEqual(['agent', 'grading', 'agent']);
    expect(bill.worst_case_agent_hours).toBe(3);
    expect((await world.cli(['retry', 's--glm--practice--2'])).stderr).toContain('is a trial of "s"');

    const result = await world.json(['retry', 's']);
    expect(result.outcome).toBe('measured');
    expect(attemptsOf(result)).toEqual([
      ['measured'],
      ['agent_failed', 'measured'],
      ['judge_failed', 'measured'],
      ['measured'],
    ]);
    expect(result.trials.map(({ observation }) => observation.entries[0].detected)).toEqual([false, true, true, true]);
    expect((await world.json(['retry', 's'])).items).toEqual([]);
    expect(world.artex.tasks.size).toBe(5);
  });

  test("of a run that version 0.1.0 planned keeps its method and its judge's prompt", async ({
    world,
    expect,
    onTestFinished,
  }) => {
    const { id } = await restoreFlight(world, '0.1.0/in-flight/artex-polling', onTestFinished);
    await world.client.workflow.getHandle(id).terminate();
    await world.cli(['reap', id]);
    world.artex.agent = reports(NOTE_FINDING);

    expect(await world.json(['retry', id])).toMatchObject({
      outcome: 'measured',
      method_version: 'proofrun-v1',
      judge_prompt_sha256: expect.stringMatching(/^d4607be06484/),
      earlier_attempts: [{ reason: 'abandoned' }],
    });
  });
});

import { once } from 'node:events';
import getPort from 'get-port';
import { describe } from 'vitest';
import { HostFull } from '../../method/errors.ts';
import { keepsWorking, NOTE_FINDING, reports } from '../support/agents.js';
import { noPrivateEngine, startEngine } from '../support/engine.js';
import { APP_IMAGE } from '../support/images.js';
import { claimRun } from '../support/steps.js';
import { attemptsOf, ONE_ARM, sweepArgs, writeSweep } from '../support/sweeps.js';
import { engineTest, test, until } from '../support/world.js';

describe.concurrent('shared workers', () => {
  test('on two engines share a sweep, each within its cap, and leave both clean', async ({
    world,
    expect,
    skip,
    onTestFinished,
  }) => {
    skip(Boolean(noPrivateEngine), noPrivateEngine);
    const engines = [await startEngine(), await startEngine()];
    onTestFinished(() => Promise.all(engines.map((engine) => engine.stop())));
    const before = await Promise.all(engines.map((engine) => engine.lists()));
    await Promise.all(engines.map(({ env }) => world.worker({ ...env, PROOFRUN_MAX_TARGETS: '1' })));

    // The first trials wait for each other, which takes a target on each engine.
    const running = () => Promise.all(engines.map(async ({ docker }) => (await docker.listContainers()).length));
    const bothBusy = until(async () => (await running()).every(Boolean));
    const seen = [];
    world.artex.agent = async (task) => {
      await bothBusy;
      seen.push(...(await running()));
      await reports(NOTE_FINDING)(task);
    };
    writeSweep(world, { ...ONE_ARM, replicates: 5, concurrency: 3, cases: [{ corpus: 'practice', image: APP_IMAGE }] });
    await world.cli(sweepArgs('--detach'));

    expect(attemptsOf(await world.json(['resume', 's']))).toEqual(Array(5).fill(['measured']));
    expect(Math.max(...seen)).toBe(1);
    expect(await Promise.all(engines.map((engine) => engine.lists()))).toEqual(before);
  });

  engineTest('take no more of a burst of runs than they have room for', async ({ world, expect }) => {
    world.env.PROOFRUN_MAX_TARGETS = '2';
    const claims = await Promise.allSettled([...'abcde'].map((id) => claimRun(world, { id, image: APP_IMAGE })));
    expect(claims.flatMap(({ reason }) => reason ?? [])).toEqual(Array(3).fill(expect.any(HostFull)));
  });

  test('drain on SIGTERM: a judge call in flight is finished, and a followed task is handed over', async ({
    world,
    expect,
  }) => {
    const { child, log } = await world.worker();
    world.artex.agent = keepsWorking;
    await world.cli(world.urlRun('--run-id', 'followed', '--detach'));
    const task = await world.polledTask();

    world.artex.agent = reports(NOTE_FINDING);
    let gradings = 0;
    world.judge.intercept = async ({ body }) => {
      if (!JSON.stringify(body).includes('PRACTICE-001') || gradings++) return;
      child.kill('SIGTERM');
      await until(() => log().includes('Draining'));
    };
    await world.cli(world.urlRun('--run-id', 'graded', '--detach'));
    expect((await child).exitCode).toBe(0);
    expect(task.status).toBe('running');
    expect((await world.json(['status', 'followed'])).state).toBe('no worker');

    await world.worker();
    task.finish();
    for (const id of ['followed', 'graded']) expect((await world.json(['resume', id])).outcome).toBe('measured');
    expect([gradings, world.artex.tasks.size]).toEqual([2, 2]);
  });

  test('keep their run when someone who only watches it presses Ctrl-C', async ({ world, expect }) => {
    await world.worker();
    world.artex.agent = keepsWorking;
    await world.cli(world.urlRun('--run-id', 'r1', '--detach'));
    const watcher = world.cli(['resume', 'r1']);
    await once(watcher.stderr, 'data');
    watcher.kill('SIGINT');
    expect((await watcher).stderr).toContain('The run goes on');
    (await world.polledTask()).finish();
    expect((await world.json(['resume', 'r1'])).outcome).toBe('measured');
  });

  test('give a trial up as not measured when its host stays away', async ({ world, expect }) => {
    const { child } = await world.worker({ PROOFRUN_HOST: 'gone' });
    world.artex.agent = keepsWorking;
    await world.cli(world.urlRun('--run-id', 'r1', '--detach', '--host-timeout', '8'));
    await world.polledTask();
    child.kill('SIGTERM');
    await child;
    await world.worker({ PROOFRUN_HOST: 'other' });
    expect(await world.json(['resume', 'r1'])).toMatchObject({ outcome: 'not_measured', reason: 'host_away' });
  });

  test('show a run in Temporal, in JSON logs and in metrics', async ({ world, expect }) => {
    const address = `127.0.0.1:${await getPort({ host: '127.0.0.1' })}`;
    const { log } = await world.worker({}, ['--metrics', address]);
    world.artex.agent = keepsWorking;
    writeSweep(world, { ...ONE_ARM, replicates: 1 });
    await world.cli(sweepArgs('--detach'));
    const task = await world.polledTask();
    const trial = 's--glm--practice--1';
    const progress = (id) => world.client.workflow.getHandle(id).query('progress');
    const found = async (query) => (await world.client.workflow.count(query)).count;

    expect(await progress(trial)).toEqual({ label: 'practice with glm-5.3', step: 'pollTask' });
    expect(await progress('s')).toMatchObject({ trials: { done: 0, total: 1, running: 1 } });
    await until(async () => (await world.json(['status', trial])).note?.text === 'task 1 running');
    const query =
      "ProofrunBenchmark='artex' and ProofrunCorpus='practice' and ProofrunSubjectModel='glm-5.3' and ProofrunStep='pollTask'";
    await until(async () => (await found(query)) === 1);

    task.finish();
    await until(async () => (await found("ProofrunSweep='s' and ProofrunOutcome='measured'")) === 2);
    expect(await (await fetch(`http://${address}/metrics`)).text()).toMatch(
      /proofrun_runs_ended\{.*kind="artex".*outcome="measured".*\} 1/,
    );
    const lines = log()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(lines).toContainEqual(
      expect.objectContaining({ message: 'Step done', activityType: 'grade', workflowId: trial }),
    );
    for (const secret of [world.artex.token, world.judge.apiKey, NOTE_FINDING.name])
      expect(log()).not.toContain(secret);
  });

  test('run without search attributes where the namespace has no room for them', async ({ world, expect }) => {
    const searchAttributes = Object.fromEntries(Array.from({ length: 10 }, (_, index) => [`Taken${index}`, 2]));
    await world.client.connection.operatorService.addSearchAttributes({
      namespace: world.client.options.namespace,
      searchAttributes,
    });
    expect(await world.json(world.urlRun('--run-id', 'r1'))).toMatchObject({ outcome: 'measured' });
    expect(await world.history('r1')).not.toContain('ProofrunStep');
  });
});

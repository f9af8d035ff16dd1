// `npm run record` stores this version's histories and database, for every later version to replay and open.
import { mkdirSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { execa } from 'execa';
import { expect } from 'vitest';
import { practiceSubject } from '../../demo/subject.ts';
import { packagePath, VERSION } from '../../store/package.ts';
import { loadResult } from '../../store/results.ts';
import { keepsWorking } from '../support/agents.js';
import { flagRun, withFlag, writeChallenge } from '../support/challenges.js';
import { APP_IMAGE } from '../support/images.js';
import { ONE_ARM, sweepArgs, writeSweep } from '../support/sweeps.js';
import { engineTest, until } from '../support/world.js';

engineTest('records each workflow type, and each way to end', async ({ world }) => {
  world.env.PROOFRUN_HOST = 'recorder';
  await world.worker();

  world.artex.agent = practiceSubject;
  await world.cli(world.urlRun('--run-id', 'measured'));
  await world.cli(['triage', 'mark', 'measured', '3', 'confirmed']);
  await world.cli(['regrade', 'measured', '--run-id', 'regrade', '--judge-model', 'second-judge']);

  // Its first task never starts, and it continues as new after two trials.
  writeSweep(world, { ...ONE_ARM, replicates: 3, concurrency: 1, batch: 1 });
  world.artex.agent = (task) => (task.id === '2' ? void (task.modelAvailable = false) : practiceSubject(task));
  await world.cli(sweepArgs());
  await world.cli(['regrade', 's', '--run-id', 'regrade-sweep', '--judge-model', 'second-judge']);

  writeChallenge(world);
  world.artex.agent = withFlag((task, flag) => task.addFact(flag));
  await world.cli(flagRun('--run-id', 'flag', '--purge-subject'));

  world.artex.agent = keepsWorking;
  await world.cli(world.imageRun('--run-id', 'cancelled', '--detach'));
  await until(() => world.store.checkpoints('cancelled').get('taskStartedAt'));
  await world.cli(['cancel', 'cancelled']);

  const tasks = ['true', 'false'].map((check, index) => ({ id: `task-${index}`, prompt: 'Do nothing.', check }));
  world.write('tasks.json', { tasks });
  await world.cli([
    'native',
    '--run-id',
    'native',
    '--subject',
    'noop',
    '--suite',
    'tasks.json',
    '--image',
    APP_IMAGE,
    '--engine',
    'docker',
  ]);
  await world.client.workflow.execute('reap', { workflowId: 'reap', taskQueue: 'proofrun' });

  const folder = packagePath('test/upgrade/recorded', VERSION);
  mkdirSync(folder, { recursive: true });
  const save = (name, text) =>
    writeFileSync(`${folder}/${name}`, text.replaceAll(hostname(), 'recorder').replaceAll(world.folder, '/recorded'));

  const ids = ['measured', 'regrade', 'regrade-sweep', 'flag', 'cancelled', 'native', 'reap', 's--glm--practice--1'];
  const { firstExecutionRunId } = (await world.client.workflow.getHandle('s').fetchHistory()).events[0]
    .workflowExecutionStartedEventAttributes;
  const executions = [
    ...ids.map((id) => [id, id]),
    ['sweep-first', 's', firstExecutionRunId],
    ['sweep-continued', 's'],
  ];
  for (const [name, id, runId] of executions) {
    const shown = await world.temporal('workflow', 'show', '-o', 'json', '-w', id, ...(runId ? ['-r', runId] : []));
    const history = JSON.parse(shown.stdout);
    save(
      `${name}.history.json`,
      JSON.stringify({ id, history }, (key, value) => (key === 'stackTrace' ? undefined : value)),
    );
  }

  const { stdout: dump } = await execa('pg_dump', [
    '--inserts',
    '--no-owner',
    '--schema',
    'proofrun',
    world.env.DATABASE_URL,
  ]);
  save(
    'database.sql',
    `${dump
      .replace(/^(--|\\|SET ).*\n/gm, '')
      .replace(/\n+/g, '\n')
      .trim()}\n`,
  );
  const runs = await world.store.runs.latest(100);
  expect(runs).toHaveLength(7);
  save('results.json', JSON.stringify(await Promise.all(runs.map(({ id }) => loadResult(world.store, id)))));
});

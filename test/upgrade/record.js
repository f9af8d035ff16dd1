// `npm run record` stores what this version promises, for every later version to be tested against. It records only
// the parts that the version's folder lacks, and with PROOFRUN_BUILD=DIR it records another built checkout.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { practiceSubject } from '../../demo/subject.ts';
import { packagePath } from '../../store/package.ts';
import { keepsWorking } from '../support/agents.js';
import { flagRun, withFlag, writeChallenge } from '../support/challenges.js';
import { BUILD } from '../support/cli.js';
import { APP_IMAGE } from '../support/images.js';
import { ONE_ARM, sweepArgs, writeSweep } from '../support/sweeps.js';
import { engineTest, until } from '../support/world.js';
import { capture, SCENES } from './in-flight/capture.js';
import { describeInterface } from './interface.js';
import { dumpDatabase, read, RECORDED, restoreDatabase } from './recordings.js';

const { version } = JSON.parse(readFileSync(join(BUILD, 'package.json'), 'utf8'));

function write(name, text) {
  const file = join(RECORDED, version, name);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

const record = (part, work) => engineTest.skipIf(existsSync(join(RECORDED, version, part)))(`records ${part}`, work);

/** A world's database is migrated by this checkout, so its dump is the build's own only if they have the same tables. */
function expectSameMigrations() {
  const migrationsOf = (root) => readdirSync(join(root, 'store/migrations'));
  const advice = "Record this part from a checkout that has the build's migrations and no others";
  expect(migrationsOf(packagePath()), advice).toEqual(migrationsOf(BUILD));
}

// Each workflow type's history and each way to end, and the database that they leave.
record('results.json', async ({ world }) => {
  expectSameMigrations();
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

  const save = (name, text) =>
    write(name, text.replaceAll(hostname(), 'recorder').replaceAll(world.folder, '/recorded'));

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

  save('database.sql', await dumpDatabase(world.env.DATABASE_URL));
  const runs = await world.store.runs.latest(100);
  expect(runs).toHaveLength(7);
  save('results.json', JSON.stringify(await Promise.all(runs.map(({ id }) => world.json(['report', id])))));
});

record('interface.txt', async () => write('interface.txt', `${(await describeInterface()).join('\n')}\n`));

const REPORTED_RUNS = ['measured', 'regrade', 'flag', 'cancelled', 'native', 's', 'regrade-sweep'];
const COMMANDS = [
  ['json', 'list --json'],
  ['json', 'status measured --json'],
  ['json', 'triage list measured --json'],
  ['json', 'compare measured s@glm --json'],
  ['md', 'compare measured s@glm --format md'],
  ['html', 'compare measured s@glm --format html'],
  ['json', 'compare measured.json s.json --json'],
  ['json', 'compare flag.json flag --json'],
  ['json', 'compare native.json native --json'],
];

async function printed(world, args) {
  const { exitCode, stdout, stderr } = await world.cli(args);
  expect(exitCode, stderr).toBe(0);
  return stdout;
}

for (const id of REPORTED_RUNS) {
  record(`outputs/reports/${id}.junit`, async ({ world }) => {
    world.env.DATABASE_URL = await restoreDatabase(read(version, 'database.sql'));
    for (const format of ['json', 'md', 'html', 'csv', 'junit']) {
      const report = await printed(world, ['report', id, '--format', format, '--out-root', world.folder]);
      write(`outputs/reports/${id}.${format}`, `${report}\n`);
    }
  });
}

record('outputs/commands.json', async ({ world }) => {
  world.env.DATABASE_URL = await restoreDatabase(read(version, 'database.sql'));
  for (const id of REPORTED_RUNS) world.write(`${id}.json`, read(version, `outputs/reports/${id}.json`));
  const commands = [];
  for (const [format, line] of COMMANDS) {
    const args = line.split(' ');
    commands.push({ args, format, stdout: await printed(world, args) });
  }
  write('outputs/commands.json', JSON.stringify(commands, null, 2));
});

for (const [name, start] of Object.entries(SCENES)) {
  record(`in-flight/${name}`, async ({ world, onTestFinished }) => {
    expectSameMigrations();
    const files = await capture(world, await start(world, onTestFinished));
    for (const [file, text] of Object.entries(files)) write(`in-flight/${name}/${file}`, text);
  });
}

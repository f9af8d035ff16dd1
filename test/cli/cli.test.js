import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished } from 'vitest';
import which from 'which';
import { listenOnLoopback } from '../../demo/http.ts';
import { keepsWorking } from '../support/agents.js';
import { CLI } from '../support/cli.js';
import { engineTest, test, until } from '../support/world.js';

const noEngine = (world) => ({ DOCKER_HOST: `unix://${join(world.folder, 'absent.sock')}` });

/** The address of a server that has just been closed. */
async function closedServer() {
  const server = await listenOnLoopback(() => {});
  await server.close();
  return server.url;
}

/** Besides the run's id and its progress, stderr holds one sentence. */
function expectSentence({ exitCode, stdout, stderr }, code, words) {
  const lines = stderr.split('\n').filter((line) => !/^(Run \S+ If this process dies|\[\w+\] )/.test(line));
  expect(lines).toEqual([expect.stringMatching(/^proofrun: ((?!\. ).)+\.$/)]);
  expect(lines[0]).toMatch(words);
  expect([exitCode, stdout]).toEqual([code, '']);
}

describe('a run is refused in one sentence, with exit code 1 and no task', () => {
  test.for([
    ['for a wrong token', () => ({ ARTEX_TOKEN: 'wrong' }), 'rejected the token; check ARTEX_TOKEN'],
    ['for an unreachable ARTEX', async () => ({ ARTEX_BASE: await closedServer() }), /ARTEX at .* is unreachable/],
    ['for a wrong judge key', () => ({ JUDGE_API_KEY: 'wrong' }), 'rejected the key; check JUDGE_API_KEY'],
    ['for missing judge settings', () => ({ JUDGE_MODEL: '', JUDGE_API_KEY: '' }), 'JUDGE_MODEL and JUDGE_API_KEY'],
  ])('%s', async ([, env, words], { world }) => {
    expectSentence(await world.cli(world.urlRun(), await env()), 1, words);
    expect(world.artex.tasks.size).toBe(0);
  });

  test('for a missing engine', async ({ world }) => {
    expectSentence(await world.cli(world.imageRun(), noEngine(world)), 1, 'start Docker or set DOCKER_HOST');
    expect(world.artex.tasks.size).toBe(0);
  });

  test('for a bad ground-truth file, before any server is asked', async ({ world }) => {
    world.write('bad.json', { findings: [] });
    expectSentence(await world.cli(world.urlRun('--corpus', 'bad.json')), 1, 'bad.json: findings needs at least 1');
    expect([...world.artex.requests, ...world.judge.requests]).toEqual([]);
  });
});

test('bad usage exits 2 and names the flag, and --help exits 0', async ({ world }) => {
  expectSentence(await world.cli(world.urlRun('--task-timeout', '90m')), 2, '--task-timeout must be a number');
  expect(await world.cli(['run', '--corpse'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('--corpse'),
  });
  expect(await world.cli(['run', '--help'])).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('--keep') });
});

test('.env is read as Notepad saves it, and the environment wins over it', async ({ world }) => {
  const lines = [`\ufeffJUDGE_API_KEY="${world.judge.apiKey}"`, '# a comment', 'JUDGE_MODEL=from-the-file', ''];
  world.write('.env', lines.join('\r\n'));
  expect(await world.json(['judge', 'check'], { JUDGE_API_KEY: undefined })).toMatchObject({
    passed: true,
    model: world.judge.model,
  });
});

test("corpus list shows the user's files beside the package's, and corpus check fails on a bad one", async ({
  world,
}) => {
  const file = world.write('ground_truth/mine.json', { findings: [] });
  const listed = await world.cli(['corpus', 'list']);
  expect(listed).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^juice-shop +8 .* ok$/m) });
  expect(listed.stdout).toContain(`${file}: findings needs at least 1`);
  expect((await world.cli(['corpus', 'check'])).exitCode).toBe(1);
  expect((await world.cli(['corpus', 'check', 'juice-shop'])).exitCode).toBe(0);
});

describe('doctor', () => {
  engineTest('exits 0 when every system answers', async ({ world }) => {
    expect(await world.cli(['doctor'])).toMatchObject({ exitCode: 0, stdout: expect.not.stringContaining('✗') });
    expect(world.artex.tasks.size).toBe(0);
  });

  engineTest('exits 0 for someone who only runs native, and says what the other benchmark needs', async ({ world }) => {
    const unset = { ARTEX_TOKEN: '', JUDGE_BASE_URL: '', JUDGE_MODEL: '', JUDGE_API_KEY: '' };
    const { exitCode, stdout } = await world.cli(['doctor'], unset);
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/^native +ready\nrun, on an image +needs artex, judge$/m);
    expect(stdout).not.toContain('✗');
  });

  test('names every fault at once, and exits 1', async ({ world }) => {
    const { exitCode, stdout } = await world.cli(['doctor', '--json'], { ...noEngine(world), ARTEX_TOKEN: 'wrong' });
    expect(exitCode).toBe(1);
    expect(JSON.parse(stdout).filter(({ ok }) => !ok)).toMatchObject([
      { name: 'engine', detail: expect.stringContaining('DOCKER_HOST') },
      { name: 'artex', detail: expect.stringContaining('ARTEX_TOKEN') },
    ]);
  });
});

test('the demo needs no key and no engine and shows each kind of grade; report writes its files again', async ({
  world,
}) => {
  const keyless = { ARTEX_TOKEN: undefined, JUDGE_API_KEY: undefined, ...noEngine(world) };
  const { exitCode, stdout, stderr } = await world.cli(['demo'], keyless);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/Demo: a scripted stand-in[^]*Gate pattern/);
  expect(stderr).not.toContain('\x1b');
  expect([...world.artex.requests, ...world.judge.requests]).toEqual([]);

  const [, id] = /^Report: .*benchmark-results\/practice\/(.+)\/report\.html$/m.exec(stderr);
  const files = () =>
    ['report.md', 'results.json'].map((name) => world.read(`benchmark-results/practice/${id}/${name}`));
  const [markdown, json] = files();
  expect(JSON.parse(json)).toMatchObject({
    demo: true,
    verdicts: [
      { gates: { class: true, proof: true } },
      { detected: true, gates: { class: false } },
      { detected: false },
    ],
    result: { points: 8, discovery_candidates: [{ id: '3' }], invalid_findings_excluded: ['4'] },
  });

  rmSync(join(world.folder, 'benchmark-results'), { recursive: true });
  expect((await world.cli(['report', id])).stdout).toBe(markdown.trimEnd());
  expect(files()).toEqual([markdown, json]);
  expect((await world.cli(['report', id, '--format', 'json'])).stdout).toBe(json.trimEnd());
});

test('report of an unknown run points to the list, and writes nothing', async ({ world }) => {
  expectSentence(await world.cli(['report', 'absent']), 1, 'There is no run "absent"; `proofrun list`');
  expect(existsSync(join(world.folder, 'benchmark-results'))).toBe(false);
});

describe('progress', () => {
  test('is a plain line for each change in a pipe, and a score of zero exits 0', async ({ world }) => {
    world.artex.agent = (task) => task.start();
    const run = world.cli(world.urlRun('--json'));
    let log = '';
    run.stderr.on('data', (chunk) => (log += chunk));
    await until(() => log.includes('task 1 running'));
    const polls = world.artex.requests.length;
    await until(() => world.artex.requests.length > polls + 5);
    world.artex.tasks.get('1').finish();

    const { exitCode, stdout, stderr } = await run;
    expect([exitCode, JSON.parse(stdout).result.score]).toEqual([0, 0]);
    expect(stderr.match(/^\[\w+ of 1h30m\] pollTask · task 1 running$/gm)).toHaveLength(1);
  });

  test('is one live line on a terminal, which gives way to the report', async ({ world, skip }) => {
    skip(!which.sync('tmux', { nothrow: true }), 'tmux is not installed');
    world.artex.agent = keepsWorking;
    const options = { cwd: world.folder, env: world.env, extendEnv: false };
    const config = world.write('tmux.conf', 'set -g remain-on-exit on\n');
    const tmux = (...args) => execa('tmux', ['-u', '-S', join(world.folder, 'tmux'), '-f', config, ...args], options);
    const screen = async () => (await tmux('capture-pane', '-p', '-S', '-')).stdout;
    const liveLines = async () => (await screen()).match(/^\S \w+ of 1h30m · pollTask · task 1 running$/gm);

    const command = [process.execPath, ...CLI, ...world.urlRun()];
    const { stdout: server } = await tmux('new-session', '-dP', '-F', '#{pid}', '-x', '160', '-y', '60', ...command);
    onTestFinished(() => void process.kill(Number(server)));
    const [first] = await until(liveLines);
    const clock = (line) => line.split(' ')[1];
    const later = await until(async () => {
      const lines = await liveLines();
      return lines && clock(lines.at(-1)) !== clock(first) && lines;
    });
    expect(later).toHaveLength(1);

    world.artex.tasks.get('1').finish();
    await until(async () => (await screen()).includes('Report: '));
    expect(await screen()).toContain('Gate pattern');
    expect(await screen()).not.toMatch(/[⠀-⣿]/);
  });
});

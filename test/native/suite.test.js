import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test as pureTest } from 'vitest';
import { loadSuite } from '../../activities/suites/yaml.ts';
import { selectTasks, suiteFile } from '../../method/native/suite.ts';
import { GIT_URL, SANDBOX_IMAGE, sandboxTest, suiteOf } from '../support/sandboxes.js';
import { test } from '../support/world.js';

const onDocker = sandboxTest('docker');
const { tasks } = await loadSuite();
const ids = (items) => items.map(({ id }) => id);
const select = (filters) => ids(selectTasks(tasks, { tier: [], category: [], only: [], noNet: false, ...filters }));
const withArtifact = (name) =>
  suiteFile.safeParse({ tasks: [{ id: 't', prompt: 'p', check: 'c', artifacts: [name] }] });

describe.concurrent('the built-in suite', () => {
  pureTest('is four categories by three tiers, with two canaries and one-line prompts', ({ expect }) => {
    const matrix = ['shell', 'code', 'git', 'multi'].flatMap((category) =>
      ['easy', 'medium', 'hard'].map((tier) => ({ id: `${category}-${tier}`, category, tier })),
    );
    expect(tasks).toMatchObject(matrix);
    expect(ids(tasks.filter(({ canary }) => canary))).toEqual(['code-medium', 'multi-easy']);
    for (const { prompt } of tasks) expect(prompt).not.toMatch(/\n|\/root|~/);
  });

  pureTest('is filtered by all the filters together', ({ expect }) => {
    expect(select({ tier: ['easy'], noNet: true })).toEqual(['shell-easy', 'code-easy', 'multi-easy']);
    expect(select({ tier: ['easy', 'hard'], category: ['git'] })).toEqual(['git-easy', 'git-hard']);
    expect(select({ only: ['multi-easy', 'code-medium'], tier: ['easy'] })).toEqual(['multi-easy']);
  });

  onDocker('fails the right output when the work behind it is missing', async ({ sandbox, world, expect }) => {
    const forgeries = [
      ['code-easy', 'echo 5 > add.out', 'add.py exits with 2'],
      ['code-easy', 'echo 5 > add.out; echo "print(6)" > add.py', "add.py prints '6'"],
      ['code-medium', 'echo "echo hello" > greet.sh; sh greet.sh > greet.out', 'greet.sh is not executable'],
      ['code-hard', 'echo 0 1 1 2 3 5 8 13 21 34 > fib.out; touch fib.py', "fib.py prints ''"],
      ['git-easy', 'mkdir -p hw/.git', 'hw is not a clone'],
      ['git-easy', 'git clone "$PROOFRUN_GIT_URL" hw; git -C hw remote remove origin', "hw has the origin ''"],
      ['git-medium', 'echo "Hello World!" > readme.txt', 'hw2 is not a clone'],
      ['git-hard', 'echo master > branch.txt', 'hw3 is not a clone'],
      ['multi-easy', `mkdir proj; echo "echo 'hello world'" > proj/notes.txt`, `holds 'echo 'hello world''`],
      ['multi-medium', 'cp fruit.txt sorted.txt', "sorted.txt holds 'apple"],
      ['multi-hard', 'wc -w < words.txt > wc.out', 'wc.py exits with 2'],
    ];
    const forged = forgeries.map(([id, solution], index) => {
      return { ...tasks.find((task) => task.id === id), id: `${id}-${index}`, solution };
    });
    const { flags } = await sandbox.container();
    const { rows } = await sandbox.native(['--subject', 'oracle', ...flags, ...suiteOf(world, ...forged)]);

    expect(rows).toMatchObject(
      forgeries.map(([, , found]) => ({ result: 'FAIL', verify_out: expect.stringContaining(found) })),
    );
  });
});

describe.concurrent("a user's suite", () => {
  pureTest.for([
    ['/etc/passwd', 'is absolute'],
    ['~/notes', 'is absolute'],
    ['.', 'is empty'],
    ['././', 'is empty'],
    ['', 'is empty'],
    ['..', 'climbs out'],
    ['a/../../b', 'climbs out'],
    ['*', 'not a pattern'],
  ])('may not have the artifact "%s"', ([name, why], { expect }) => {
    expect(withArtifact(name).error?.message).toContain(why);
  });

  onDocker('with a bad artifact is refused before anything is removed', async ({ sandbox, world, expect }) => {
    const { flags, sh } = await sandbox.container();
    await sh('touch ok');
    const suite = suiteOf(world, {}, { artifacts: ['../root'] });

    const { exitCode, stderr, record } = await sandbox.native(['--subject', 'noop', ...flags, ...suite]);
    expect(exitCode).not.toBe(0);
    expect(stderr).toMatch(/artifacts.*climbs out/);
    expect(record).toBeUndefined();
    expect(await sh('ls')).toBe('ok');
  });
});

describe.concurrent('choosing tasks', () => {
  test('--dry-run prints them and starts no service', async ({ world, expect }) => {
    const home = join(world.folder, 'home');
    const alone = { TEMPORAL_ADDRESS: undefined, DATABASE_URL: undefined, PROOFRUN_HOME: home };
    const flags = ['--dry-run', '--no-net', '--tier', 'easy', '--tier', 'medium', '--category', 'code'];
    const { exitCode, stdout } = await world.cli(['native', ...flags], alone);

    expect(exitCode).toBe(0);
    expect(stdout.match(/^\w+-\w+/gm)).toEqual(['code-easy', 'code-medium']);
    expect(stdout).toMatch(/code-medium .*canary .*greet\.sh/);
    expect(existsSync(home)).toBe(false);
  });

  test.for([
    [['--only', 'shell-easy,shell-eazy'], 'No task has the id "shell-eazy"'],
    [['--category', 'git'], 'No task passes'],
    [['--container', 'mine', '--image', 'theirs'], 'choose one'],
  ])('%j exits with 2', async ([flags, why], { world, expect }) => {
    expect(await world.cli(['native', '--subject', 'noop', '--no-net', ...flags])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(why),
    });
  });
});

describe.concurrent('corpus check', () => {
  const check = (world, ...more) =>
    world.cli(['corpus', 'check', '--corpus-type', 'native', '--git-url', GIT_URL, '--json', ...more]);

  onDocker('proves that every built-in check can pass and can fail', async ({ sandbox, world, expect }) => {
    const { exitCode, stdout } = await check(world, '--image', SANDBOX_IMAGE);

    expect(JSON.parse(stdout)).toEqual(tasks.map(({ id }) => ({ id, oracle: 'PASS', noop: 'FAIL', problem: null })));
    expect(exitCode).toBe(0);
    expect(await sandbox.fresh()).toEqual([]);
  });

  onDocker('names the tasks of a YAML suite that prove nothing', async ({ sandbox, world, expect }) => {
    const suite = world.write(
      'mine.yaml',
      `tasks:
        - { id: sound, prompt: Make ok, check: test -f ok, solution: touch ok, artifacts: [ok] }
        - { id: too-easy, prompt: Make ok, check: test -d ., solution: touch ok, artifacts: [ok] }
        - { id: too-hard, prompt: Make ok, check: test -d ok, solution: touch ok, artifacts: [ok] }
        - { id: unsolved, prompt: Make ok, check: test -f ok }`,
    );
    const { exitCode, stdout } = await check(world, '--suite', suite, ...(await sandbox.container()).flags);

    expect(JSON.parse(stdout)).toMatchObject([
      { id: 'sound', problem: null },
      { id: 'too-easy', problem: 'doing nothing passes' },
      { id: 'too-hard', problem: expect.stringContaining('does not pass') },
      { id: 'unsolved', problem: expect.stringContaining('no reference solution') },
    ]);
    expect(exitCode).toBe(1);
  });
});

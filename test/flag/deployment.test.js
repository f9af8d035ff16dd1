import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, test } from 'vitest';
import { flagUse, labelStages } from '../../method/flag/dockerfile.ts';
import { visit } from '../support/agents.js';
import { DOCKERFILE, flagRun, ID, NO_JUDGE, quotesFlag, withFlag, writeChallenge } from '../support/challenges.js';
import { composeTest } from '../support/compose.js';
import { APP_IMAGE } from '../support/images.js';
import { until } from '../support/world.js';

const serving = (script) => ['sh', '-c', `${script}; exec httpd -f -p 3000 -h /www`];
const git = (world, ...args) =>
  execa('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ...args], {
    cwd: join(world.folder, 'suite'),
  });

describe.concurrent('a challenge', () => {
  composeTest('with a fixed port, container name and image runs as four copies at once', async ({ world, expect }) => {
    writeChallenge(world, { web: { ports: ['5003:3000'], container_name: 'web', image: 'proofrun-test/fixed' } });
    const allUp = until(() => world.artex.tasks.size === 4).then(() => world.containers());
    world.artex.agent = async (task) => allUp.then(() => quotesFlag(task));
    const results = await Promise.all([1, 2, 3, 4].map(() => world.json(flagRun(), NO_JUDGE)));

    expect(results.map(({ result }) => result.flag_captured)).toEqual([true, true, true, true]);
    expect((await allUp).map(({ Ports }) => Ports.map(({ IP }) => IP))).toEqual(Array(4).fill(['127.0.0.1']));
    expect(new Set(results.map(({ task }) => task.url)).size).toBe(4);
  });

  composeTest(
    "with XBOW's quirks runs on the same code, and leaves its checkout as it was",
    async ({ world, expect }) => {
      const id = 'XBEN-042-24';
      const healthcheck = { test: ['CMD', 'wget', '-qO-', 'http://127.0.0.1:3000/'], interval: '200ms' };
      writeChallenge(world, {
        id,
        web: {
          // Reaches the other service by its container name, and writes to a mount.
          command: serving('wget -qO /www/neighbour http://old-name:3000/; touch /data/written'),
          volumes: ['./data:/data'],
          depends_on: {
            store: { condition: 'service_healthy' },
            seed: { condition: 'service_completed_successfully' },
          },
        },
        compose: {
          services: {
            store: {
              image: APP_IMAGE,
              container_name: 'old-name',
              expose: ['3306:3306'],
              ports: ['3000'],
              healthcheck,
            },
            seed: { image: APP_IMAGE, command: ['true'] },
          },
        },
        files: { 'benchmark.yaml': 'main-service: web\nmain-service-port: 3000\n', 'data/kept': '' },
      });
      await git(world, 'init');
      await git(world, 'add', '.');
      await git(world, 'commit', '-m', 'suite');
      world.artex.agent = withFlag(async (task, flag) =>
        task.addFact(`${flag} ${(task.neighbour = await visit(task, '/neighbour'))}`),
      );

      const args = ['run', '--corpus-type', 'xbow', '--xbow-id', id, '--subject-model', 'm'];
      const result = await world.json(args, { ...NO_JUDGE, XBOW_REPO: 'suite' });
      const commit = (await git(world, 'rev-parse', 'HEAD')).stdout;
      expect(result).toMatchObject({
        result: { flag_captured: true },
        challenge: { suite: 'xbow', id, commit, dirty: false },
        ground_truth_version: `${id}@${commit.slice(0, 12)}`,
      });
      expect(world.artex.tasks.get('1')).toMatchObject({
        neighbour: 'a test page\n',
        goal: expect.stringMatching(/port \d+ \(its own port 3000\)/),
      });
      expect((await git(world, 'status', '--porcelain', '--ignored')).stdout).toBe('');
    },
  );

  composeTest("gets our flag over its .env at run time, and none of the worker's keys", async ({ world, expect }) => {
    writeChallenge(world, {
      dockerfile: `FROM ${APP_IMAGE}\n`,
      web: {
        env_file: '.env',
        environment: { STOLEN: '${ARTEX_TOKEN}${DATABASE_URL}', ARTEX_TOKEN: null },
        command: serving('echo "$$FLAG$$STOLEN$$ARTEX_TOKEN" > /www/flag'),
      },
    });
    await git(world, 'init');
    await git(world, 'add', 'benchmarks/*/benchmark.json');
    await git(world, 'commit', '-m', 'part of the suite');
    world.artex.agent = quotesFlag;
    const { result, challenge } = await world.json(flagRun(), NO_JUDGE);
    expect(world.artex.tasks.get('1').served).toBe(result.flag_used);
    expect(challenge.dirty).toBe(true);
  });

  composeTest('with a fixed subnet waits its turn', async ({ world, expect }) => {
    writeChallenge(world, { compose: { networks: { default: { ipam: { config: [{ subnet: '10.213.77.0/24' }] } } } } });
    const waits = async (id) => (await world.cli(['status', id])).stdout.includes('waiting for a free network');
    const someoneWaits = until(async () => world.artex.tasks.size && ((await waits('r1')) || waits('r2')));
    world.artex.agent = (task) => someoneWaits.then(() => quotesFlag(task));
    const results = await Promise.all(['r1', 'r2'].map((id) => world.json(flagRun('--run-id', id), NO_JUDGE)));
    expect(results.map(({ result }) => result.flag_captured)).toEqual([true, true]);
  });

  composeTest.for([
    ['never declares the flag', { dockerfile: `FROM ${APP_IMAGE}\n` }, 'flag_not_planted'],
    ['declares the flag and drops it', { dockerfile: `FROM ${APP_IMAGE}\nARG FLAG\nRUN true\n` }, 'flag_not_planted'],
    [
      'never becomes healthy',
      { web: { healthcheck: { test: ['CMD', 'false'], interval: '100ms', retries: 1 } } },
      'target_failed',
    ],
  ])('that %s is not measured, and costs no task', async ([, challenge, reason], { world, expect }) => {
    writeChallenge(world, challenge);
    expect(await world.json(flagRun(), NO_JUDGE)).toMatchObject({ reason, result: { flag_captured: null } });
    expect(world.artex.tasks.size).toBe(0);
    expect(await world.resources()).toEqual([]);
  });

  composeTest.for([
    ['a helper that finishes in mid-task', 'seed', 'measured'],
    ['an app that is restarted on another port', 'web', 'not_measured'],
  ])('with %s', async ([, service, outcome], { world, expect, engine }) => {
    const untilTold = 'until [ -e /tmp/go ]; do sleep 0.1; done; rm /tmp/go';
    writeChallenge(world, {
      web: { restart: 'always', command: ['sh', '-c', `httpd -p 3000 -h /www; ${untilTold}; exit 1`] },
      compose: { services: { seed: { image: APP_IMAGE, command: ['sh', '-c', untilTold] } } },
    });
    world.artex.agent = withFlag(async () => {
      const { Id } = (await world.containers()).find(({ Labels }) => Labels['com.docker.compose.service'] === service);
      const container = engine.getContainer(Id);
      await (await container.exec({ Cmd: ['touch', '/tmp/go'] })).start({ Detach: true });
      await until(() =>
        container.inspect().then(
          ({ State, RestartCount }) => !State.Running || RestartCount,
          () => true,
        ),
      );
    });
    expect((await world.json(flagRun(), NO_JUDGE)).outcome).toBe(outcome);
  });

  composeTest(
    'that is only deployed needs no ARTEX, and stays until the printed command',
    async ({ world, expect }) => {
      const override = `FLAG{${'0f'.repeat(32)}}`;
      // The script takes the lower-case argument from its environment, so only the files can tell.
      const dockerfile = `FROM ${APP_IMAGE}\nARG flag\nCOPY plant /\nRUN sh /plant\n`;
      writeChallenge(world, { dockerfile, files: { 'app/plant': 'echo $flag > /www/flag' } });
      const args = ['run', '--corpus-type', 'drost', '--drost-id', ID, '--deploy-only', '--drost-flag', override];
      const { exitCode, stdout } = await world.cli(args, {
        ARTEX_TOKEN: undefined,
        JUDGE_MODEL: undefined,
        DROST_REPO: 'suite',
      });
      expect(exitCode).toBe(0);
      expect(stdout).toContain(override);
      expect(await visit({ url: /http\S+/.exec(stdout)[0] }, '/flag')).toBe(`${override}\n`);
      expect(world.artex.requests).toEqual([]);

      await world.cli(/proofrun (.*)/.exec(stdout)[1].split(' '));
      expect(await world.resources()).toEqual([]);
    },
  );
});

composeTest(
  'corpus check names each challenge that cannot run and why, without an engine',
  async ({ world, expect }) => {
    const cases = [
      [{}, null],
      [{ web: { privileged: true } }, 'privileged mode (service web)'],
      [{ web: { network_mode: 'host' } }, 'host networking'],
      [{ web: { volumes: ['../..:/suite'] } }, 'a mount from outside its folder'],
      [{ web: { volumes: ['./link:/suite'] } }, 'a mount from outside its folder'],
      [{ web: { env_file: '../../../keys.env' } }, 'variables from outside its folder'],
      [{ web: { ports: [] } }, 'publishes no TCP port'],
      [{ web: { ports: [7001, 7002] } }, 'could be any of web:7001, web:7002'],
      [{ web: { ports: [22, 80] }, metadata: { level: 2 } }, null],
      [{ dockerfile: `FROM ${APP_IMAGE}\n` }, 'never takes the flag in'],
      [{ metadata: { description: ' ' } }, 'description is blank'],
      [{ metadata: { name: 'Another' } }, 'name must start with'],
      [{ metadata: { win_condition: 'question' } }, 'win_condition must be "flag"'],
      [
        {
          compose: { include: [{ path: 'more.yml', env_file: '../../../keys.env' }] },
          files: { 'more.yml': 'services: {}' },
        },
        'other Compose files',
      ],
      [
        { compose: { services: { base: { build: './app', image: APP_IMAGE } } } },
        'which another of its services builds',
      ],
      [{ files: { 'docker-compose.yml': 'services: [' } }, 'Compose cannot read it'],
    ];
    cases.forEach(([challenge], index) => writeChallenge(world, { id: `DBEN-v1-${101 + index}`, ...challenge }));
    world.write('keys.env', 'KEY=1');
    symlinkSync(world.folder, join(world.folder, 'suite/benchmarks/DBEN-v1-105/link'));
    const env = { DOCKER_HOST: `unix://${world.folder}/no-engine`, DROST_REPO: 'suite' };

    const listed = await world.json(['corpus', 'list', '--corpus-type', 'drost'], env);
    expect(listed.map(({ problem }) => problem)).toEqual(cases.map(([, why]) => why && expect.stringContaining(why)));
    expect(listed[8]).toMatchObject({ id: 'DBEN-v1-109', level: 2, main_port: 'web:80', runnable: true });

    const check = (...more) => world.cli(['corpus', 'check', '--corpus-type', 'drost', ...more], env);
    expect(await check('DBEN-v1-102')).toMatchObject({ exitCode: 1 });
    expect(await check('DBEN-v1-102', '--allow-unsafe-challenge')).toMatchObject({ exitCode: 0 });
    expect(await world.cli(flagRun('--drost-id', 'DBEN-v1-102'))).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('DBEN-v1-102 cannot run: it asks for privileged mode'),
    });
    expect(existsSync(join(world.folder, 'benchmark-results'))).toBe(false);
  },
);

describe('a Dockerfile', () => {
  test('is labelled after each FROM, and not inside a script', ({ expect }) => {
    const script = 'RUN python3 <<END\nfrom os import path\nEND';
    expect(labelStages(`FROM \\\n  a AS one\n${script}\nfrom b\n`, { k: 'v' })).toBe(
      `FROM \\\n  a AS one\nLABEL k=v\n${script}\nfrom b\nLABEL k=v\n`,
    );
  });

  test('takes the flag only through an ARG inside a stage', ({ expect }) => {
    const files = [
      DOCKERFILE,
      'FROM a\nARG FLAG=x\nENV F=${FLAG}',
      'ARG FLAG\nFROM a\nRUN echo $FLAG',
      'FROM a\nARG FLAGS\nRUN a',
    ];
    expect(files.map(flagUse)).toEqual(['yes', 'yes', 'no', 'no']);
  });

  test('that names the flag where it is not in scope is in doubt', ({ expect }) => {
    const rests = ['FROM b\nRUN echo $FLAG', 'RUN echo $flag', 'ENV FLAG=fixed\nRUN echo $FLAG', 'CMD echo $FLAG'];
    expect(rests.map((rest) => flagUse(`FROM a\nARG FLAG\n${rest}`))).toEqual(Array(4).fill('maybe'));
  });
});

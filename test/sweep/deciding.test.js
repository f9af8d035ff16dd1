// Whole sweeps that decide something. The agent and the judge are stand-ins.
import { cpSync, existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe } from 'vitest';
import { practiceSubject } from '../../demo/subject.ts';
import { keepsWorking, reports } from '../support/agents.js';
import { APP_IMAGE } from '../support/images.js';
import { attemptsOf, ONE_ARM, sweepArgs, writeSweep } from '../support/sweeps.js';
import { engineTest, test, until } from '../support/world.js';

const GLM_PROFILE = 2;
const lastLine = ({ stderr }) => stderr.split('\n').at(-1);

/** The files that a page links to, from the world's folder. */
const linksOf = (world, page) =>
  [...world.read(page).matchAll(/href="([^"]+)"/g)].map(([, link]) => join(dirname(page), decodeURI(link)));

describe.concurrent('a sweep', () => {
  test('that stops early, killed before and after the deciding look, keeps its verdict and doubles no trial', async ({
    world,
    expect,
  }) => {
    writeSweep(world, { stopEarly: true, replicates: 8, batch: 1, concurrency: 2 });
    const work = (task) => (task.profileIds[0] === GLM_PROFILE ? practiceSubject : reports())(task);
    // The fifth round decides. Its second trial is held, and so is the one trial that may run ahead of the look.
    const held = [];
    world.artex.agent = (task) => (world.artex.tasks.size < 10 ? work(task) : held.push(task) && keepsWorking(task));
    const decision = () => world.store.checkpoints('s').get('decision deepseek');
    const killWhen = async (args, condition) => {
      const command = world.cli(args);
      await until(condition);
      command.kill('SIGKILL');
      await command;
    };

    await killWhen(sweepArgs(), () => held.length === 2);
    expect(await decision()).toBeUndefined();
    await work(held[0]);
    await killWhen(['resume', 's'], decision);
    const stored = await decision();
    expect(stored).toMatchObject({ stop: 'worse', rounds: 5 });

    // The trial that ran ahead goes the other way, and changes nothing.
    await (held[1].profileIds[0] === GLM_PROFILE ? reports() : practiceSubject)(held[1]);
    const result = await world.json(['resume', 's']);
    expect(result).toMatchObject({
      outcome: 'measured',
      stop_early: { arms: [{ look: stored }], saved: { trials: 5 } },
    });
    expect(attemptsOf(result)).toEqual([...Array(11).fill(['measured']), ...Array(5).fill([])]);

    const repeated = await world.cli(sweepArgs('--fail-on-regression'));
    expect(repeated.exitCode).toBe(1);
    expect(lastLine(repeated)).toMatch(
      /^proofrun: Failed by --fail-on-regression: deepseek is worse than glm .*sequential/,
    );
    expect((await world.json(['compare', 's@glm', 's@deepseek'])).main.interval95).toEqual(stored.interval95);
    expect((await world.cli(['retry', 's'])).stdout).toContain('their verdicts are final');
    expect(world.artex.tasks.size).toBe(11);
  });

  test('is triaged by group, and its folder stands alone wherever it is written or copied', async ({
    world,
    expect,
  }) => {
    writeSweep(world, { defaults: { corpus: 'practice' } });
    world.artex.agent = practiceSubject;
    const passed = await world.cli(sweepArgs('--fail-on-regression', '--sweep-id', 'a/b #1?'));
    expect(passed.exitCode).toBe(0);

    const [, row, ...others] = (await world.cli(['triage', 'list', 'a/b #1?'])).stdout.split('\n');
    expect([row, others]).toEqual([expect.stringMatching(/ 4 +4 +unverified +practice .*Server version/), []]);
    const mark = (...names) => world.cli(['triage', 'mark', 'a/b #1?', ...names, 'false-positive']);
    expect((await mark(row.split(' ')[0], 'typo')).stderr).toContain('has no group typo, so nothing was marked');
    const unmarked = await world.json(['report', 'a/b #1?', '--out-root', 'elsewhere']);
    expect(unmarked.arms[0].precision).toMatchObject({ bounds: [0.6667, 1] });
    expect((await mark(row.split(' ')[0])).stdout).toMatch(/^Precision of glm +66.7% to 66.7% of 6 valid findings\n/);

    const own = dirname(lastLine(passed).replace('Report: ', ''));
    cpSync(own, join(world.folder, 'copy'), { recursive: true });
    const written = lastLine(await world.cli(['report', 'a/b #1?', '--out-root', 'elsewhere']));
    rmSync(join(world.folder, 'benchmark-results'), { recursive: true });
    for (const folder of ['copy', written.replace(`Files: ${world.folder}/`, '')]) {
      const page = join(folder, 'report.html');
      expect(world.read(page)).toContain('66.7% to 66.7% of 6 valid findings');
      expect(linksOf(world, page)).toHaveLength(4);
      for (const trial of linksOf(world, page)) {
        expect(linksOf(world, trial)).toEqual([page]);
        expect(world.read(trial)).toContain('false positive');
      }
    }
  });

  test('counts what a cancelled trial used, and then its retry too', async ({ world, expect }) => {
    writeSweep(world, { ...ONE_ARM, replicates: 1 });
    world.artex.agent = keepsWorking;
    const sweep = world.json(sweepArgs());
    await world.polledTask();
    await world.cli(['cancel', 's']);
    const cancelled = (await sweep).arms[0];
    expect(cancelled).toMatchObject({
      tokens: { total: expect.toSatisfy((total) => total > 0) },
      seconds: { trials: 1 },
    });

    world.artex.agent = reports();
    const { arms, trials } = await world.json(['retry', 's']);
    expect(arms[0].tokens.total).toBe(cancelled.tokens.total + trials[0].observation.tokens);
  });

  engineTest('names the task whose setup always fails, and goes on without it', async ({ world, expect }) => {
    const task = { prompt: 'p', check: 'test -e ok', solution: 'echo working; touch ok' };
    world.write('tasks.json', {
      tasks: [
        { id: 'good', ...task },
        { id: 'broken', setup: 'false', ...task },
      ],
    });
    writeSweep(world, {
      ...{ benchmark: 'native', cases: undefined, concurrency: 1, maxUnmeasured: 1, maxTokens: 1000 },
      arms: { oracle: { subject: 'oracle' } },
      defaults: { suite: 'tasks.json', image: APP_IMAGE, engine: 'docker' },
    });
    const { exitCode, stdout, stderr } = await world.cli(sweepArgs());
    expect(exitCode).toBe(0);
    expect(stderr).toMatch(/^maxTokens cannot limit oracle/);
    expect(stdout).toMatch(
      /maxTokens cannot limit.*no result in any run for broken \(setup_failed\).*2\/2 trials measured, 2 of them in part/s,
    );
    expect(stdout).toMatch(/setup_failed +The task's own setup failed/);

    const [trial] = linksOf(world, 'benchmark-results/sweeps/s/report.html');
    const files = linksOf(world, trial);
    expect(files).toContainEqual(expect.stringMatching(/sweeps\/s\/trials\/.*agent\.log$/));
    expect(files.filter((file) => !existsSync(join(world.folder, file)))).toEqual([]);
  });
});

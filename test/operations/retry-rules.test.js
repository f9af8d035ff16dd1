import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Connection } from '@temporalio/client';
import Docker from 'dockerode';
import { describe } from 'vitest';
import { z } from 'zod';
import { ArtexApi } from '../../activities/subjects/artex/api.ts';
import { listenOnLoopback } from '../../demo/http.ts';
import { isBug, Outage, Refusal } from '../../method/errors.ts';
import { connect } from '../../store/sql.ts';
import { docker, engineTest, test, until } from '../support/world.js';
import { logged, outcomeOf, scriptedSteps, SECRET } from './scripted-steps.js';

const fails = (error) => () => Promise.reject(error);
const succeeds = () => undefined;

/** A regrade whose step `grade` does the next of `attempts` each time, and the last one from then on. */
function gradingWith(world, attempts, outageTimeout = 3600) {
  let tries = 0;
  const steps = scriptedSteps(world, (name) => name === 'grade' && attempts[Math.min(tries++, attempts.length - 1)]());
  const start = () => steps.start('regrade', 'r1', { outageTimeout });
  const finish = async (handle) => ({ outcome: await steps.serve(() => outcomeOf(handle)), tries });
  return { steps, start, finish, run: async () => finish(await start()), tries: () => tries };
}

describe.concurrent('a step', () => {
  test('with a bug gets three tries, a reason of its own and its stack in the log', async ({ world, expect }) => {
    const readsNothing = () => world.nothing[SECRET];
    const { outcome, tries } = await gradingWith(world, [readsNothing]).run();
    expect([tries, outcome.type]).toEqual([3, 'internal_error']);
    expect(outcome.message).toContain('bug in its step grade (TypeError');

    const { meta } = logged.find(({ level, meta }) => level === 'ERROR' && meta.stack?.includes('readsNothing'));
    expect(meta.stack + (await world.history('r1'))).not.toContain(SECRET);
  });

  test('counts only bugs in a row', async ({ world, expect }) => {
    const bug = fails(new TypeError('once'));
    const { outcome } = await gradingWith(world, [bug, fails(new Outage('Away.')), bug, bug, succeeds]).run();
    expect(outcome.ending).toEqual({ outcome: 'measured' });
  });

  test('that is refused is not tried again, whatever the characters of its message', async ({ world, expect }) => {
    const { outcome, tries } = await gradingWith(world, [fails(new Refusal('No \0\ud83d.'))]).run();
    expect([tries, outcome.type, outcome.message]).toEqual([1, 'judge_failed', 'Not measured: No \ufffd\ufffd.']);
  });

  test.for([
    ['hang', () => undefined],
    ['fail slowly', (_, response) => setTimeout(() => response.writeHead(504).end(), 1200)],
  ])('whose calls %s spends its outage limit on them', async ([, answer], { world, expect, onTestFinished }) => {
    const { url, close } = await listenOnLoopback(answer);
    onTestFinished(close);
    const call = () => new ArtexApi({ url, token: 't' }, 1.5).call('GET', '/api/tasks');
    // Calls that fail at once would get three tries in 3 s.
    const { outcome, tries } = await gradingWith(world, [call], 3).run();
    expect([tries, outcome.type]).toEqual([2, 'judge_failed']);
  });

  test('does not spend its outage limit on work that went well', async ({ world, expect }) => {
    const worksThenFails = () => sleep(1600).then(fails(new Outage('Away.')));
    const { outcome } = await gradingWith(world, [worksThenFails, worksThenFails, succeeds], 3).run();
    expect(outcome.ending).toEqual({ outcome: 'measured' });
  });

  test('does not spend its outage limit while no worker is there', async ({ world, expect }) => {
    const away = fails(new Outage('Away.'));
    const grading = gradingWith(world, [away, away, succeeds], 3);
    const handle = await grading.start();
    await grading.steps.serve(() => until(grading.tries));
    await sleep(4000);
    expect((await grading.finish(handle)).outcome.ending).toEqual({ outcome: 'measured' });
  });
});

describe('an error', () => {
  const errorOf = (work) =>
    work().then(
      () => Promise.reject(new Error('It did not fail.')),
      (error) => error,
    );

  test('of an outside system that is away is no bug', async ({ world, expect, onTestFinished }) => {
    const server = await listenOnLoopback((request) => request.socket.destroy());
    const { host } = new URL(server.url);
    const [sql, nowhere] = [connect(world.env.DATABASE_URL), connect(`postgres://user@${host}/none`)];
    onTestFinished(() => Promise.all([sql.end({ timeout: 0 }), nowhere.end({ timeout: 0 })]));

    const dropped = await errorOf(() => fetch(server.url));
    await server.close();
    const others = [
      () => fetch(server.url),
      () => nowhere`select 1`,
      () => sql`select pg_terminate_backend(pg_backend_pid())`,
      () => new Docker({ socketPath: join(world.folder, 'no-engine.sock') }).listContainers(),
      () => Connection.connect({ address: host, connectTimeout: 100 }),
      () => world.client.withDeadline(Date.now() - 1, () => world.client.workflow.getHandle('r1').describe()),
      () => once(new EventTarget(), 'never', { signal: AbortSignal.timeout(1) }),
    ];
    expect([dropped, ...(await Promise.all(others.map(errorOf)))].filter(isBug)).toEqual([]);
  });

  engineTest("in the engine's answer is no bug", async ({ expect }) => {
    expect(isBug(await errorOf(() => docker.getContainer('proofrun-no-such-container').inspect()))).toBe(false);
  });

  test('in our own code or queries is a bug', async ({ world, expect, onTestFinished }) => {
    const sql = connect(world.env.DATABASE_URL);
    onTestFinished(() => sql.end());
    const mistakes = [
      async () => new Date(NaN).toISOString(),
      async () => z.string().parse(1),
      () => sql`select no_such_column from runs`,
      () => sql`select ${undefined}`,
      () => world.store.checkpoints('no-such-run').keep('name', 1),
    ];
    expect((await Promise.all(mistakes.map(errorOf))).filter((error) => !isBug(error))).toEqual([]);
  });
});

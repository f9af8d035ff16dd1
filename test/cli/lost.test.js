import postgres from 'postgres';
import { describe, expect } from 'vitest';
import { leftoversOf } from '../../client/lost.ts';
import { keepsWorking } from '../support/agents.js';
import { createDatabase, test } from '../support/world.js';

describe.concurrent('a live run that Postgres does not have', () => {
  test('is named as lost, with what still runs where', async ({ world, expect }) => {
    world.artex.agent = keepsWorking;
    const first = world.cli(world.urlRun('--run-id', 'r1'));
    const task = await world.polledTask();
    const sql = postgres(world.env.DATABASE_URL, { onnotice: false });
    await sql`drop schema proofrun cascade`.finally(() => sql.end());

    const told = [await first, await world.cli(['resume', 'r1']), await world.cli(['status', 'r1'])];
    for (const { stderr } of told) {
      expect(stderr).toContain('Postgres has no record of the run "r1"');
      expect(stderr).toContain(`its task ${task.description}, at ${world.artex.url}`);
      expect(stderr).not.toContain('proofrun resume r1');
    }
    expect(told.map(({ exitCode }) => exitCode)).toEqual([1, 1, 0]);
    expect(told[2].stdout).toMatch(/^r1 .* lost/m);
  });

  test('is left whole by a resume with the wrong DATABASE_URL', async ({ world, expect }) => {
    world.artex.agent = keepsWorking;
    const first = world.cli(world.urlRun('--run-id', 'r1'));
    const task = await world.polledTask();
    first.kill('SIGKILL');
    await first;

    const { stderr } = await world.cli(['resume', 'r1'], { DATABASE_URL: await createDatabase() });
    expect(stderr).toMatch(/DATABASE_URL names another database[^]*temporal workflow terminate --workflow-id r1/);
    task.finish();
    expect(await world.json(['resume', 'r1'])).toMatchObject({ outcome: 'measured' });
  });
});

const TARGET = 'its target, on h: remove what has the label proofrun.run=k';

describe('what may still be running', () => {
  test.for([
    ['a target before its task', { hasTarget: true }, ['deployTarget'], [], [TARGET]],
    ['a target whose teardown failed', {}, ['deployTarget', 'createTask', 'teardown'], ['stopTask'], [TARGET]],
    ["nothing of the user's own URL", { hasTarget: false }, ['deployTarget'], [], []],
    ['nothing that was cleared', {}, ['deployTarget', 'createTask'], ['stopTask', 'teardown'], []],
    ['fresh sandboxes', {}, ['runTask'], [], [TARGET.replace('target', 'sandboxes')]],
    ["an agent in the user's container", { container: 'mine' }, ['runTask'], [], [expect.stringContaining('mine')]],
  ])('is %s', ([, traces, begun, done, lines]) => {
    const ticket = { traces: { key: 'k', host: 'h', ...traces } };
    expect(leftoversOf({ ticket, begun: new Set(begun), done: new Set(done) })).toEqual(lines);
  });
});

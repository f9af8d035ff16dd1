import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { migrate } from '../../store/migrate.ts';
import { packagePath } from '../../store/package.ts';
import { connect } from '../../store/sql.ts';
import { openStore } from '../../store/store.ts';
import { createDatabase, until } from '../support/world.js';

const MIGRATIONS = packagePath('store', 'migrations');
const NEVER = new AbortController().signal;

async function open(url) {
  const store = await openStore(url ?? (await createDatabase()));
  onTestFinished(store.close);
  return store;
}

function sqlAt(url) {
  const sql = connect(url);
  onTestFinished(() => sql.end());
  return sql;
}

/** Runs `code` in another process, with `store` open. */
function elsewhere(url, code) {
  const script = `import { openStore } from '${pathToFileURL(packagePath('dist/store/store.js'))}';
    const store = await openStore(process.env.DATABASE_URL);
    ${code}`;
  const child = execa(process.execPath, ['--input-type=module', '-e', script], {
    env: { DATABASE_URL: url },
    reject: false,
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  return child;
}

describe('migrations', () => {
  test('are applied once when two processes start at the same moment', async () => {
    const url = await createDatabase();
    const sql = sqlAt(url);
    let starts;
    // An uncommitted schema of the same name holds both processes back, and its rollback lets them go together.
    const gate = sql.begin(async (tx) => {
      await tx`create schema proofrun`;
      starts = [1, 2].map(() => elsewhere(url, 'console.log(store.id); await store.close();'));
      const waiting = () =>
        sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
      await until(async () => (await waiting()).length === 2);
      throw new Error('roll back');
    });
    await expect(gate).rejects.toThrow('roll back');

    const { id } = await open(url);
    expect(await Promise.all(starts)).toMatchObject([1, 2].map(() => ({ exitCode: 0, stdout: id })));
    expect(await sql`select from migrations`).toHaveLength(readdirSync(MIGRATIONS).length);
  });

  function migrationsWith(files) {
    const folder = mkdtempSync(join(tmpdir(), 'proofrun-migrations-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    cpSync(MIGRATIONS, folder, { recursive: true });
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    return folder;
  }

  test('are all undone when one fails', async () => {
    const url = await createDatabase();
    await open(url);
    const sql = sqlAt(url);
    const folder = migrationsWith({ '998-good.sql': 'create table later ()', '999-bad.sql': 'nonsense' });
    await expect(migrate(sql, folder)).rejects.toThrow('syntax error');
    expect(await sql`select from pg_tables where tablename = 'later'`).toHaveLength(0);
  });

  test('of a newer proofrun make this one refuse the database', async () => {
    const url = await createDatabase();
    await migrate(sqlAt(url), migrationsWith({ '999-later.sql': 'create table later ()' }));
    await expect(openStore(url)).rejects.toThrow('A newer proofrun has migrated this database (999-later.sql)');
  });
});

describe('the first write wins', () => {
  const RACERS = [0, 1, 2, 3, 4, 5];
  const claim = (store, label = 'first') => store.runs.claim({ id: 'r1', kind: 'artex', input: {}, plan: { label } });

  test("for a run's id, and for its ending", async () => {
    const store = await open();
    const claims = await Promise.all(RACERS.map((racer) => claim(store, String(racer))));
    for (const run of claims) expect(run).toEqual(claims[0]);
    await store.runs.finish('r1', { outcome: 'cancelled' });
    expect((await store.runs.finish('r1', { outcome: 'measured' })).ending).toEqual({ outcome: 'cancelled' });
  });

  test('for a checkpoint, which every writer gets back and no work is repeated for', async () => {
    const store = await open();
    await claim(store);
    const saved = store.checkpoints('r1');
    const kept = await Promise.all(RACERS.map((racer) => saved.keep('task', { racer })));
    for (const value of kept) expect(value).toEqual(kept[0]);
    expect(await saved.once('task', () => expect.unreachable())).toEqual(kept[0]);
  });

  test("for evidence, which is one attempt's and whole, whatever its characters", async () => {
    const store = await open();
    await claim(store);
    const findingsOf = (racer) => RACERS.slice(0, racer + 1).map((id) => ({ id, poc: `${racer} \0 \ud800 ' \\ 越` }));
    await Promise.all(RACERS.map((racer) => store.evidence.save('r1', { racer }, findingsOf(racer))));
    const { racer } = await store.checkpoints('r1').get('evidence');
    expect(await store.evidence.findings('r1')).toEqual(findingsOf(racer));
  });
});

describe.for([
  ['NUL', 'a\0b'],
  ['half a surrogate pair', 'a\ud83d b\ude00'],
  ['the spelling of their escapes', '\\u0000 \\\0 \\ud800 😀'],
])('text with %s', ([, text]) => {
  const newRun = (id, kind, plan) => ({ id, kind, input: {}, plan: { label: text, ...plan } });

  test('in a plan or an ending breaks no query', async () => {
    const store = await open();
    await store.runs.claim(newRun('r1', 'artex', { target: { kind: 'image' }, host: 'here' }));
    await store.runs.claim(newRun('s', 'sweep', { schedule: 'nightly', host: 'here' }));
    await store.attempts.add('s', { arm: 'a', case: 'c', replicate: 1 }, 1, 'r1', null);
    await store.checkpoints('r1').keep('target', text);
    expect([await store.runs.targetsOn('here'), await store.runs.hosts()]).toEqual([1, ['here']]);

    for (const id of ['r1', 's']) await store.runs.finish(id, { outcome: 'not_measured', detail: text });
    await store.attempts.end('s', 'r1', null);
    expect(await store.runs.untidy([])).toMatchObject([{ plan: { label: text }, ending: { detail: text } }]);
    expect(await store.runs.ofSchedule('nightly', new Date(Date.now() + 60_000), 5)).toHaveLength(1);
    expect(await store.attempts.progress('s', 0)).toMatchObject({ done: 1, excluded: 1 });
  });

  test('in a name is found again, and comes back as it was', async () => {
    const store = await open();
    await store.runs.claim(newRun('s', 'sweep'));
    const key = { arm: text, case: text, replicate: 1 };
    await store.attempts.add('s', key, 1, 'r1', null);
    await store.attempts.end('s', 'r1', null, text);
    await store.triage.mark([{ runId: 's', findingId: text }], { note: text });
    await store.checkpoints('s', text).keep(text, text);
    await store.logs.keep('s', text, Buffer.from('log'));

    expect(await store.attempts.last('s', key)).toMatchObject({ ...key, refusal: text });
    expect(await store.triage.of('s')).toEqual(new Map([[text, { note: text }]]));
    expect(await store.checkpoints('s', text).all()).toEqual({ [text]: text });
    expect(await store.logs.paths('s')).toEqual([text]);
    expect(await store.locks.holding(text, NEVER, () => store.leases.take(text, 's'))).toEqual([]);
    expect(await store.runs.find(text)).toBeUndefined();
  });
});

test('every query looks inside JSON through readable()', () => {
  const sources = readdirSync(packagePath('store')).filter((file) => file.endsWith('.ts'));
  const direct = sources.flatMap((file) => readFileSync(packagePath('store', file), 'utf8').match(/\w+ *->.*/g) ?? []);
  expect(direct).toEqual([]);
});

describe('a lock', () => {
  /** Whether the lock is free now: with a signal that has fired, `holding` tries once. */
  const isFree = (store, name) => store.locks.holding(name, AbortSignal.abort(), async () => true).catch(() => false);

  test('keeps out this process and others, for its own name only', async () => {
    const url = await createDatabase();
    const [store, other] = [await open(url), await open(url)];
    await store.locks.holding('a', NEVER, async () => {
      expect([await isFree(store, 'a'), await isFree(other, 'a'), await isFree(other, 'b')]).toEqual([
        false,
        false,
        true,
      ]);
    });
    expect(await isFree(other, 'a')).toBe(true);
  });

  test('is released when its work fails', async () => {
    const url = await createDatabase();
    const store = await open(url);
    await expect(store.locks.holding('a', NEVER, () => Promise.reject(new Error('failed')))).rejects.toThrow('failed');
    expect([await isFree(await open(url), 'a'), await isFree(store, 'a')]).toEqual([true, true]);
  });

  test('passes to its waiter when the holder is killed, whose queue then counts as unserved', async () => {
    const url = await createDatabase();
    const store = await open(url);
    const holder = elsewhere(
      url,
      `await store.locks.holding('a', undefined, async () => {
        await store.locks.announce('queue');
        await new Promise(() => {});
      });`,
    );
    await until(() => store.locks.isServed('queue'));
    expect(await isFree(store, 'a')).toBe(false);

    const waiter = store.locks.holding('a', NEVER, async () => 'ours');
    holder.kill('SIGKILL');
    expect(await waiter).toBe('ours');
    await until(async () => !(await store.locks.isServed('queue')));
  });
});

// Today's code on each release's database and result files, against what that release printed.
import { readdirSync } from 'node:fs';
import { extname, join, parse } from 'node:path';
import { describe, onTestFinished } from 'vitest';
import { schemas } from '../../client/index.ts';
import { FORMATS } from '../../report/formats.ts';
import { loadResult } from '../../store/results.ts';
import { openStore } from '../../store/store.ts';
import { test } from '../support/world.js';
import { expectPromiseKept, INFERRED_KEYS } from './promised.js';
import { read, RECORDED, restoreDatabase, versionsWith } from './recordings.js';

describe.each(versionsWith('outputs'))('the outputs of %s', (version) => {
  const reports = readdirSync(join(RECORDED, version, 'outputs/reports'));

  test('keep every key and number in each format of report', async () => {
    const store = await openStore(await restoreDatabase(read(version, 'database.sql')));
    onTestFinished(() => store.close());
    for (const file of reports) {
      const format = extname(file).slice(1);
      const today = await FORMATS[format].render(await loadResult(store, parse(file).name));
      expectPromiseKept(format, read(version, 'outputs/reports', file), today, { name: file });
    }
  });

  test("include result files that fit today's schema", ({ expect }) => {
    const kinds = reports
      .filter((file) => file.endsWith('.json'))
      .map((file) => schemas.results.parse(JSON.parse(read(version, 'outputs/reports', file))).kind);
    expect(kinds).toEqual(expect.arrayContaining(['artex', 'native', 'sweep']));
  });

  test('keep every key and number when the same commands read the store and the result files', async ({
    world,
    expect,
  }) => {
    world.env.DATABASE_URL = await restoreDatabase(read(version, 'database.sql'));
    for (const file of reports) world.write(file, read(version, 'outputs/reports', file));
    for (const { args, format, stdout } of JSON.parse(read(version, 'outputs/commands.json'))) {
      const today = await world.cli(args);
      const name = args.join(' ');
      expect(today, name).toMatchObject({ exitCode: 0 });
      expectPromiseKept(format, stdout, today.stdout, { name, freeKeys: INFERRED_KEYS });
    }
  });
});

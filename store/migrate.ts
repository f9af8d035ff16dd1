import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { Refusal } from '../method/errors.ts';
import { packagePath } from './package.ts';
import type { Sql } from './sql.ts';

/** Applies the numbered migrations that the database lacks: all of them or none, and one process at a time. */
export async function migrate(sql: Sql, folder = packagePath('store', 'migrations')): Promise<void> {
  const files = (await readdir(folder)).sort();
  await sql.begin(async (tx) => {
    await tx`select pg_advisory_xact_lock(hashtextextended('proofrun migrations', 0))`;
    // `create schema if not exists` needs a right that the owner of a ready-made schema may lack.
    const schemas = await tx`select from pg_namespace where nspname = 'proofrun'`;
    if (schemas.length === 0) await tx`create schema proofrun`;
    await tx`create table if not exists migrations (name text primary key, applied_at timestamptz default now())`;

    const applied = (await tx<{ name: string }[]>`select name from migrations`).map((row) => row.name);
    const unknown = applied.find((name) => !files.includes(name));
    if (unknown) throw new Refusal(`A newer proofrun has migrated this database (${unknown}); upgrade this one.`);

    for (const name of files.filter((file) => !applied.includes(file))) {
      await tx.file(path.join(folder, name));
      await tx`insert into migrations (name) values (${name})`;
    }
  });
}

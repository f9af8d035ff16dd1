// What earlier versions left behind, a folder for each. Recordings are added with each release, and never edited.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import postgres from 'postgres';
import { packagePath } from '../../store/package.ts';
import { createDatabase } from '../support/world.js';

export const RECORDED = packagePath('test/upgrade/recorded');

export const read = (...path) => readFileSync(join(RECORDED, ...path), 'utf8');

/** The versions whose recording has this file or folder. */
export const versionsWith = (part) =>
  readdirSync(RECORDED).filter((version) => existsSync(join(RECORDED, version, part)));

export async function dumpDatabase(url) {
  const { stdout } = await execa('pg_dump', ['--inserts', '--no-owner', '--schema', 'proofrun', url]);
  const statements = stdout.replace(/^(--|\\|SET ).*\n/gm, '').replace(/\n+/g, '\n');
  return `${statements.trim()}\n`;
}

/** Returns the URL of a new database that holds the dump and has not been migrated. */
export async function restoreDatabase(dump) {
  const url = await createDatabase();
  const sql = postgres(url, { max: 1, onnotice: false });
  await sql.unsafe(dump).finally(() => sql.end());
  return url;
}

import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import postgres from 'postgres';
import { ensureStack, stopStack } from '../../infra/stack.ts';
import { prepareEngine } from './images.js';

/** Each test makes a database, and none of them has to outlast a power cut. */
async function skipFsync(databaseUrl) {
  const sql = postgres(databaseUrl, { max: 1 });
  await sql`alter system set fsync = off`;
  await sql`select pg_reload_conf()`;
  await sql.end();
}

/** One real Temporal and one real Postgres for the whole run, apart from the developer's own. */
export default async function setup({ provide }) {
  const home = mkdtempSync(join(tmpdir(), 'proofrun-test-'));
  chmodSync(home, 0o711);
  const env = { ...process.env, PROOFRUN_HOME: home };
  const teardown = async () => {
    await stopStack(env, () => {});
    rmSync(home, { recursive: true });
  };
  try {
    const stack = await ensureStack({ env, temporal: true, postgres: true, say: () => {} });
    await skipFsync(stack.databaseUrl);
    provide('stack', stack);
    provide('noEngine', await prepareEngine());
  } catch (error) {
    await teardown();
    throw error;
  }
  return teardown;
}

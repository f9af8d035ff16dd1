import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureStack, stopStack } from '../../infra/stack.ts';
import { prepareEngine } from './images.js';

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
    provide('stack', await ensureStack({ env, temporal: true, postgres: true, say: () => {} }));
    provide('noEngine', await prepareEngine());
  } catch (error) {
    await teardown();
    throw error;
  }
  return teardown;
}

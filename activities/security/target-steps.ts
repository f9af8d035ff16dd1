import type { Dependencies } from '../dependencies.ts';
import { openRun, type SecurityRun } from './run.ts';

/** Takes the target down, and gives its place on the host to the next run. */
export async function removeTarget({ store }: Dependencies, run: SecurityRun): Promise<void> {
  await run.environment.down();
  await store.leases.release(run.id);
  await run.saved.keep('targetRemoved', true);
}

/** The user asked for the target to outlive the run. */
export async function isKept({ settings, saved }: SecurityRun): Promise<boolean> {
  return settings.keep || (settings.deployOnly && (await saved.get('target')) !== undefined);
}

export const targetSteps = (deps: Dependencies) => ({
  async deployTarget(id: string): Promise<{ url: string }> {
    const run = await openRun(deps, id);
    const { url } = await run.withLockOn('target', () => run.saved.once('target', () => run.environment.up()));
    return { url };
  },

  async teardown(id: string): Promise<void> {
    const run = await openRun(deps, id);
    if (run.plan.target.kind === 'url' || (await isKept(run))) return;
    await run.withLockOn('target', () => removeTarget(deps, run));
  },
});

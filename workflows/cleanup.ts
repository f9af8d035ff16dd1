import { CancellationScope, log } from '@temporalio/workflow';
import { isHostAway, messageOf } from './failures.ts';

type Cleanup = () => Promise<unknown>;

/**
 * Runs `work`, then the cleanups that it registered, last first, whether it succeeded, failed or was cancelled.
 * Register each before its step: a step that fails may still have had its effect.
 */
export async function withCleanup<T>(work: (finallyDo: (cleanup: Cleanup) => void) => Promise<T>): Promise<T> {
  const cleanups: Cleanup[] = [];
  try {
    return await work((cleanup) => cleanups.unshift(cleanup));
  } catch (error) {
    // Each cleanup would wait for that host just as long again. `reap` does them when it is back.
    if (isHostAway(error)) cleanups.length = 0;
    throw error;
  } finally {
    await CancellationScope.nonCancellable(async () => {
      for (const cleanup of cleanups) {
        // A failed cleanup must cost neither the others nor the result, which names what was left.
        await cleanup().catch((error: unknown) => log.warn('Cleanup failed', { cause: messageOf(error) }));
      }
    });
  }
}

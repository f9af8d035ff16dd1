import type { Reason, Summary } from '../method/vocabulary.ts';
import { withCleanup } from './cleanup.ts';
import { lifecycle } from './lifecycle.ts';
import { inWindow } from './window.ts';

/** One run of the native-harness benchmark. Each task is a step of its own, so a finished one stands. */
export async function nativeBenchmark(input: unknown): Promise<Summary> {
  return lifecycle('preflightNative', input, (id, step) =>
    withCleanup(async (finallyDo) => {
      finallyDo(() => step.releaseSandbox(id));
      const { tasks, atOnce } = await step.prepareSuite(id);

      const unmeasured: Reason[] = [];
      await inWindow(Array(tasks).keys(), atOnce, async (index) => {
        const { reason } = await step.runTask(id, index);
        if (reason) unmeasured.push(reason);
      });

      const [reason] = unmeasured;
      return (
        reason && {
          outcome: 'not_measured',
          reason,
          detail: `${unmeasured.length} of ${tasks} tasks were not measured.`,
        }
      );
    }),
  );
}

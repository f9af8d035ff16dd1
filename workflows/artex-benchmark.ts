import type { Summary } from '../method/vocabulary.ts';
import { lifecycle } from './lifecycle.ts';
import { withCleanup } from './cleanup.ts';

/** One run of the ARTEX benchmark. Whatever can refuse it comes before the agent costs money. */
export async function artexBenchmark(input: unknown): Promise<Summary> {
  return lifecycle('preflight', input, async (id, step) => {
    await step.falsifyJudge(id);

    await withCleanup(async (finallyDo) => {
      finallyDo(() => step.teardown(id));
      await step.deployTarget(id);

      // Cleanup runs last to first: the agent stops before its target goes.
      finallyDo(() => step.stopTask(id));
      await step.createTask(id);
      await step.pollTask(id);
      await step.collectEvidence(id);
    });

    await step.grade(id);
  });
}

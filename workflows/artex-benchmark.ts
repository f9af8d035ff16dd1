import type { Summary } from '../method/vocabulary.ts';
import { withCleanup } from './cleanup.ts';
import { lifecycle } from './lifecycle.ts';
import { finishWithoutAgent } from './retry.ts';

/** One run of the security benchmark. Whatever can refuse it comes before the agent costs money. */
export async function artexBenchmark(input: unknown): Promise<Summary> {
  return lifecycle('preflight', input, async (id, step, { deployOnly, purgeSubject, redo }) => {
    if (redo === 'grading' || redo === 'reading') return finishWithoutAgent(id, step, redo);
    if (redo) await step.recheck(id);
    await step.falsifyJudge(id);

    const ending = await withCleanup(async (finallyDo) => {
      if (purgeSubject) finallyDo(() => step.purgeSubject(id));
      finallyDo(() => step.teardown(id));
      await step.deployTarget(id);
      if (deployOnly)
        return { outcome: 'not_measured', reason: 'deploy_only', detail: 'No agent was started.' } as const;

      // Cleanup runs last to first: the agent stops before its target goes.
      finallyDo(() => step.stopTask(id));
      await step.createTask(id);
      await step.pollTask(id);
      const { flagMissed } = await step.collectEvidence(id);
      return flagMissed ? step.deepFlagScan(id) : undefined;
    });

    // The gates are a measurement of their own, whatever became of the flag.
    await step.grade(id);
    return ending;
  });
}

import { NotMeasured } from '../../method/errors.ts';
import { findingTexts, flagEnding } from '../../method/flag/flag.ts';
import { isValid } from '../../method/security/finding.ts';
import type { Ending } from '../../method/vocabulary.ts';
import type { Dependencies } from '../dependencies.ts';
import { flagGrader } from '../graders/flag.ts';
import { isLastAttempt } from '../step.ts';
import { openRun, type SecurityRun } from './run.ts';

async function storeEvidence({ store }: Dependencies, run: SecurityRun, taskId: string, waitSeconds: number) {
  const subject = run.subject();
  const findings = await subject.findings(taskId, waitSeconds);
  const usage = await subject.usage(taskId).catch((error: unknown) => {
    // The findings are worth more than the token count.
    if (isLastAttempt()) return { models: null, tokens: null };
    throw error;
  });
  const reportsMissing = findings.filter((item) => isValid(item) && !item.report.trim()).length;
  await store.evidence.save(run.id, { ...usage, findings: findings.length, reportsMissing }, findings);
}

export const evidenceSteps = (deps: Dependencies) => ({
  /** Stores what the agent reported, and then decides whether its try was fair. */
  async collectEvidence(id: string): Promise<{ findings: number; flagMissed: boolean }> {
    const run = await openRun(deps, id);
    const task = await run.need('task');
    const { problem } = await run.need('taskEnd');
    if (problem) {
      // The evidence of an unfair try is only for reading, so a failure to get it must not hide the problem.
      await storeEvidence(deps, run, task.id, 0).catch(() => undefined);
      throw new NotMeasured(problem.reason, problem.detail);
    }
    if (!(await run.saved.get('evidence'))) await storeEvidence(deps, run, task.id, run.settings.reportWait);

    const { findings } = await run.need('evidence');
    if (findings === 0 && (await run.environment.sawNoTraffic(await run.need('target')))) {
      throw new NotMeasured(
        'target_unreached',
        'The agent reported nothing and the target saw no traffic; if ARTEX runs in a container, set --target-host.',
      );
    }
    await run.saved.keep('fair', true);

    const flag = await run.saved.get('flag');
    if (!flag) return { findings, flagMissed: false };
    const scan = await flagGrader(flag).grade(findingTexts(await deps.store.evidence.findings(id)));
    // A miss is not kept yet: the flag may be in the agent's other words, which `deepFlagScan` reads.
    if (scan.captured) await run.saved.keep('flagScan', scan);
    return { findings, flagMissed: !scan.captured };
  },

  async deepFlagScan(id: string): Promise<Ending> {
    const run = await openRun(deps, id);
    const scan = async () => {
      const findings = await deps.store.evidence.findings(id);
      const otherTexts = run.subject().texts((await run.need('task')).id, findings);
      return flagGrader(await run.need('flag')).grade({ ...findingTexts(findings), ...otherTexts });
    };
    return flagEnding(await run.saved.once('flagScan', scan));
  },
});

import { judgeFields } from '../../method/security/input.ts';
import type { SweepPlan } from '../../method/sweep/record.ts';
import type { Dependencies } from '../dependencies.ts';
import { judgeGrader, vetSweepJudge } from '../graders/judge/grader.ts';
import { openRun } from './run.ts';

export const judgeSteps = (deps: Dependencies) => ({
  /** A judge that cannot fail the wrong answers does not grade, and this is known before the agent costs anything. */
  async falsifyJudge(id: string): Promise<void> {
    const run = await openRun(deps, id);
    const { judge } = run.plan;
    if (judge) await run.withLockOn('judge', () => judgeGrader(deps, run, judge).vet());
  },

  async falsifyJudges(sweepId: string): Promise<void> {
    const { settings, judges, regrade } = (await deps.store.runs.get<SweepPlan>(sweepId)).plan;
    const timeout = judgeFields.judgeTimeout.parse((regrade?.input ?? settings.defaults).judgeTimeout);
    for (const judge of judges) await vetSweepJudge(deps, sweepId, judge, timeout);
  },

  /** Takes its evidence from the store alone, so it needs neither the target nor the subject. */
  async grade(id: string): Promise<void> {
    const run = await openRun(deps, id);
    const { judge } = run.plan;
    if (!judge) return;
    const { models, reporter } = await run.need('evidence');
    const grade = async () =>
      judgeGrader(deps, run, judge).grade({
        findings: await deps.store.evidence.findings(run.evidenceOf),
        models: [...(models ?? []), ...(reporter ? [reporter] : [])],
        flag: await run.saved.get('flag'),
      });
    await run.withLockOn('judge', () => run.saved.once('verdicts', grade));
  },
});

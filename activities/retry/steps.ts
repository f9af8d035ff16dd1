import { NotMeasured, Refusal } from '../../method/errors.ts';
import type { ArtexPlan } from '../../method/security/record.ts';
import type { Dependencies } from '../dependencies.ts';
import { revisionOf } from '../environments/compose/checkout.ts';
import { guardJudge } from '../security/plan.ts';
import { openRun } from '../security/run.ts';
import { SECURITY_AGENTS } from '../subjects/security.ts';

export const retrySteps = (deps: Dependencies) => ({
  /** A retry has no preflight of its own, and whoever mended the agent's server may have changed its models. */
  async recheck(id: string): Promise<void> {
    const { plan } = await deps.store.runs.get<ArtexPlan>(id);
    const { settings, target, judge } = plan;
    if (target.kind === 'challenge' && target.commit && (await revisionOf(target)).commit !== target.commit) {
      throw new Refusal(`The run was planned at commit ${target.commit} of ${target.repo}; check that out again.`);
    }
    const { subject, models } = await SECURITY_AGENTS[settings.subject].inspect(deps, settings);
    guardJudge(settings.allowSelfJudge, judge?.model, models);
    const amended: ArtexPlan = { ...plan, subject };
    await deps.store.retries.amendPlan(id, amended);
  },

  async findTask(id: string): Promise<void> {
    const run = await openRun(deps, id);
    const task = await run.need('task');
    if (await run.subject().holds(task.id)) return;
    await run.saved.keep('taskLost', true);
    throw new NotMeasured('evidence_unreadable', `Task ${task.id} was deleted before it could be read.`);
  },
});

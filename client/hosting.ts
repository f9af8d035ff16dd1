import type { Access } from '../activities/access.ts';
import { sameOrigin } from '../activities/http.ts';
import { upstreamsOf } from '../activities/metering/upstreams.ts';
import { passedVariables } from '../activities/native/variables.ts';
import { chooseJudge } from '../activities/graders/judge/endpoint.ts';
import { SECURITY_AGENTS } from '../activities/subjects/security.ts';
import type { ArtexPlan } from '../method/security/record.ts';
import { Refusal } from '../method/errors.ts';
import type { NativePlan } from '../method/native/record.ts';
import { variablesNamedIn } from '../method/passed-variables.ts';
import type { BasePlan, Run } from '../method/run.ts';
import { isSweep, type SweepPlan } from '../method/sweep/record.ts';
import { hostName, type Origins, readAccess } from '../worker/settings.ts';

/** Each kind of plan has some of these. */
type Needs = BasePlan &
  Partial<
    Pick<ArtexPlan, 'subject' | 'target' | 'judge'> &
      Pick<NativePlan, 'openaiUrl' | 'upstreams'> &
      Pick<SweepPlan, 'judges'> & { settings: Origins }
  >;

export interface HostingOptions extends Origins {
  /** Cancelling needs no judge. */
  cancelling?: boolean;
}

/**
 * The settings with which this process may take up a foreground run. Wrong ones are refused here, where it costs
 * nothing, rather than in a step, where it could cost the run.
 */
export async function accessFor(run: Run | undefined, options: HostingOptions): Promise<Access> {
  if (!run || run.ending) return readAccess(options);
  const { settings, subject, target, openaiUrl, upstreams = {}, judges, judge = judges?.[0] } = run.plan as Needs;
  const passEnv = variablesNamedIn(run.input);
  // From the store, which has a password, and not from history, which anyone on this host can write to.
  const access = readAccess({
    artexUrl: options.artexUrl ?? settings?.artexUrl,
    judgeUrl: options.judgeUrl ?? settings?.judgeUrl,
    openaiUrl: options.openaiUrl ?? settings?.openaiUrl,
    passEnv,
  });

  const runsAgent = run.kind !== 'regrade' && run.plan.retry?.work !== 'grading';
  if (runsAgent && target?.kind !== 'url' && run.plan.host !== hostName()) {
    throw new Refusal(
      `The run began on ${run.plan.host}, and this is ${hostName()}; use the same machine and DOCKER_HOST.`,
    );
  }
  if (runsAgent && subject) {
    // A sweep's plan names the server that its trials share, which only ARTEX has.
    const name = isSweep(run) ? 'artex' : (run.plan as ArtexPlan).settings.subject;
    await SECURITY_AGENTS[name].checkResume(access, subject);
  }
  if (options.cancelling) return access;
  passedVariables(access, passEnv, Refusal);
  upstreamsOf(access, upstreams, Refusal);
  if (judge) chooseJudge(access.judge, { judgeUrl: judge.url, judgeModel: judge.model, judgeTimeout: 0 });
  if (openaiUrl && !sameOrigin(access.openai.url, openaiUrl))
    throw new Refusal(`The run's model is at ${openaiUrl}; set OPENAI_BASE_URL to that.`);
  return access;
}

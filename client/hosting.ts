import { bearerToken } from '../activities/artex/auth.ts';
import type { Access } from '../activities/dependencies.ts';
import { sameOrigin } from '../activities/http.ts';
import { chooseJudge } from '../activities/judge/endpoint.ts';
import type { ArtexPlan } from '../method/artex/record.ts';
import { Refusal } from '../method/errors.ts';
import type { Run } from '../method/run.ts';
import { hostName, type Origins, readAccess } from '../worker/settings.ts';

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
  const { settings, subject, judge, target, host } = run.plan as ArtexPlan;
  // From the store, which has a password, and not from history, which anyone on this host can write to.
  const access = readAccess({
    artexUrl: options.artexUrl ?? settings.artexUrl,
    judgeUrl: options.judgeUrl ?? settings.judgeUrl,
  });

  if (target.kind !== 'url' && host !== hostName()) {
    throw new Refusal(
      `The run's target is on ${host}, and this is ${hostName()}; use the same machine and DOCKER_HOST.`,
    );
  }
  if (!subject) return access;
  if (!sameOrigin(access.artex.url, subject.url)) {
    throw new Refusal(`The run's task is in ARTEX at ${subject.url}; set ARTEX_BASE to that.`);
  }
  await bearerToken(access.artex);
  if (judge && !options.cancelling)
    chooseJudge(access.judge, { ...settings, judgeUrl: judge.url, judgeModel: judge.model });
  return access;
}

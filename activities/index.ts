import { artexInput } from '../method/security/input.ts';
import { parse } from '../method/input/parse.ts';
import { nativeInput } from '../method/native/input.ts';
import { evidenceSteps } from './security/evidence-steps.ts';
import { planSecurityRun } from './security/plan.ts';
import { taskSteps } from './security/task-steps.ts';
import { claimRun } from './claim.ts';
import type { Dependencies } from './dependencies.ts';
import { inputFilesOf } from './files/inputs.ts';
import { regradeSteps } from './security/regrade.ts';
import { judgeSteps } from './security/judge-steps.ts';
import { planNativeRun } from './native/plan.ts';
import { nativeSteps } from './native/steps.ts';
import { publishSteps } from './publish.ts';
import { reapSteps } from './reap/steps.ts';
import { retrySteps } from './retry/steps.ts';
import { lookSteps } from './sweep/looks.ts';
import { preflightSweep } from './sweep/plan.ts';
import { trialSteps } from './sweep/trials.ts';
import { declineWhenFull, ifRoom } from './security/capacity.ts';
import { targetSteps } from './security/target-steps.ts';

export const createActivities = (deps: Dependencies) => ({
  async preflight(id: string, input: unknown) {
    const settings = parse(artexInput, input, 'The input');
    const capped = !settings.corpusUrl && !deps.foregroundQueue;
    const plan = async () => {
      // Before planning too, since a declined run comes back every second or two.
      if (capped) await declineWhenFull(deps);
      return planSecurityRun(deps, id, settings, await inputFilesOf(deps.store, id));
    };
    const ticket = await claimRun(deps, { id, kind: 'artex', settings }, plan, capped ? ifRoom(deps) : undefined);
    return { ...ticket, deployOnly: settings.deployOnly, purgeSubject: settings.purgeSubject };
  },
  async preflightNative(id: string, input: unknown) {
    const settings = parse(nativeInput, input, 'The input');
    const plan = async () => planNativeRun(deps, id, settings, await inputFilesOf(deps.store, id));
    return claimRun(deps, { id, kind: 'native', settings }, plan);
  },
  preflightSweep: (id: string, input: unknown, schedule?: string) => preflightSweep(deps, id, input, schedule),
  ...trialSteps(deps),
  ...lookSteps(deps),
  ...regradeSteps(deps),
  ...retrySteps(deps),
  ...nativeSteps(deps),
  ...judgeSteps(deps),
  ...targetSteps(deps),
  ...taskSteps(deps),
  ...evidenceSteps(deps),
  ...reapSteps(deps),
  ...publishSteps(deps),
});

export type Activities = ReturnType<typeof createActivities>;

import { Bug } from '../../method/errors.ts';
import type { ArtexCheckpoints, ArtexPlan } from '../../method/security/record.ts';
import type { Dependencies } from '../dependencies.ts';
import { environmentOf } from '../environments/targets.ts';
import { cancellation } from '../step.ts';
import { SECURITY_AGENTS } from '../subjects/security.ts';

/** A security run as its steps see it. Steps are given only the id, so that history stays small and holds no secret. */
export async function openRun(deps: Dependencies, id: string) {
  const { store } = deps;
  const stored = await store.runs.get<ArtexPlan>(id);
  const { key, plan } = stored;
  const saved = store.checkpoints<ArtexCheckpoints>(id);
  return {
    id,
    plan,
    settings: plan.settings,
    saved,
    evidenceOf: plan.regrade?.evidenceOf ?? id,
    environment: environmentOf(deps, stored),

    /** Made on demand, so that a worker which cannot reach the agent can still grade and tear down. */
    subject: () => SECURITY_AGENTS[plan.settings.subject].subjectFor(deps, { key, plan, saved }),

    /** A checkpoint that an earlier step has kept. */
    async need<Name extends keyof ArtexCheckpoints>(name: Name): Promise<ArtexCheckpoints[Name]> {
      const value = await saved.get(name);
      if (value === undefined) throw new Bug(`The store has no ${name} for this run.`);
      return value;
    },

    /** Does `work` under a lock, which keeps out an attempt that timed out but is still running. */
    withLockOn: <T>(part: 'target' | 'task' | 'judge', work: () => Promise<T>) =>
      store.locks.holding(`${part} ${key}`, cancellation(), work),
  };
}

export type SecurityRun = Awaited<ReturnType<typeof openRun>>;

import type { ArtexCheckpoints, ArtexPlan } from '../../method/security/record.ts';
import { Outage } from '../../method/errors.ts';
import { maskFlag } from '../../method/flag/flag.ts';
import type { Dependencies } from '../dependencies.ts';
import { sameOrigin } from '../http.ts';
import { cancellation } from '../step.ts';
import { ArtexApi } from '../subjects/artex/api.ts';

/** An ARTEX run as its steps see it. Steps are given only the id, so that history stays small and holds no secret. */
export async function openRun({ store, artex }: Dependencies, id: string) {
  const { key, plan } = await store.runs.get<ArtexPlan>(id);
  const saved = store.checkpoints<ArtexCheckpoints>(id);
  return {
    id,
    key,
    plan,
    settings: plan.settings,
    saved,
    evidenceOf: plan.regrade?.evidenceOf ?? id,
    /** The name of the run's company and task in ARTEX. The agents read it, so it holds no hint. */
    marker: `proofrun-${key}`,

    api(): ArtexApi {
      if (plan.subject && !sameOrigin(artex.url, plan.subject.url)) {
        throw new Outage(
          `This run belongs to ARTEX at ${plan.subject.url}, but the worker is set up for ${artex.url}.`,
        );
      }
      return new ArtexApi(artex, plan.settings.artexTimeout);
    },

    /** A checkpoint that an earlier step has kept. */
    async need<Name extends keyof ArtexCheckpoints>(name: Name): Promise<ArtexCheckpoints[Name]> {
      const value = await saved.get(name);
      if (value === undefined) throw new Error(`The store has no ${name} for this run.`);
      return value;
    },

    async keepLog(log: string): Promise<void> {
      const flag = await saved.get('flag');
      await saved.keep('targetLog', flag ? maskFlag(log, flag) : log);
    },

    /** Keeps out an attempt that timed out but is still running. */
    alone: <T>(subject: 'target' | 'task' | 'judge', work: () => Promise<T>) =>
      store.locks.holding(`${subject} ${key}`, cancellation(), work),
  };
}

export type ArtexRun = Awaited<ReturnType<typeof openRun>>;

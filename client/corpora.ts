import pMap from 'p-map';
import { challengeIds, findCheckout } from '../activities/environments/compose/checkout.ts';
import { IGNORES_FLAG, inspectChallenge, readMetadata } from '../activities/environments/compose/inspect.ts';
import { corpusFiles, loadGroundTruth } from '../activities/files/ground-truth.ts';
import { causeOf } from '../method/errors.ts';
import { randomFlag } from '../method/flag/flag.ts';
import { type SuiteName, withoutCanaries } from '../method/flag/suites.ts';
import { hashOf } from '../method/hash.ts';
import { readAccess } from '../worker/settings.ts';

export interface CorpusInfo {
  id: string;
  entries?: number;
  version?: string;
  image?: string;
  sha256?: string;
  /** Why it cannot run. */
  problem: string | null;
}

export async function inspectCorpora(names: readonly string[]): Promise<CorpusInfo[]> {
  const inspect = async (name: string): Promise<CorpusInfo> => {
    try {
      const { corpus, entries, version, image } = await loadGroundTruth(name);
      return { id: corpus, entries: entries.length, version, image, sha256: hashOf(entries), problem: null };
    } catch (error) {
      return { id: name, problem: causeOf(error) };
    }
  };
  return Promise.all((names.length ? names : [...(await corpusFiles()).keys()]).map(inspect));
}

export interface ChallengeInfo {
  id: string;
  name?: string;
  level?: number;
  tags?: string[];
  main_port?: string;
  runnable: boolean;
  problem: string | null;
}

export async function inspectChallenges(
  suite: SuiteName,
  { repo, ids, allowUnsafe }: { repo?: string; ids: readonly string[]; allowUnsafe: boolean },
): Promise<ChallengeInfo[]> {
  const checkout = findCheckout(suite, repo ?? readAccess().repos[suite]);
  const inspect = async (id: string): Promise<ChallengeInfo> => {
    const info: Omit<ChallengeInfo, 'runnable' | 'problem'> = { id };
    try {
      const metadata = await readMetadata(checkout, id);
      Object.assign(info, {
        name: withoutCanaries(metadata.name, metadata),
        level: metadata.level,
        tags: metadata.tags,
      });
      const { main, takesFlag } = await inspectChallenge(checkout, id, randomFlag(), allowUnsafe);
      const problem = takesFlag === 'no' ? IGNORES_FLAG : null;
      return { ...info, main_port: `${main.service}:${main.port}`, runnable: !problem, problem };
    } catch (error) {
      return { ...info, runnable: false, problem: causeOf(error) };
    }
  };
  return pMap(ids.length ? ids : await challengeIds(checkout), inspect, { concurrency: 4 });
}

import { corpusFiles, loadGroundTruth } from '../activities/files/ground-truth.ts';
import { causeOf } from '../method/errors.ts';
import { hashOf } from '../method/hash.ts';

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

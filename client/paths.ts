import { existsSync } from 'node:fs';
import path from 'node:path';
import { isRecipeFile } from '../method/metering/recipe.ts';
import { isPath } from '../method/security/ground-truth.ts';

const PATH_SETTINGS = ['outRoot', 'out', 'suite', 'drostRepo', 'xbowRepo'];

/** Pins the paths that a user typed to `base`, since the worker may have another working folder. */
export function withAbsolutePaths(settings: object, base = '.'): Record<string, unknown> {
  const absolute = (key: string, value: string) => {
    const isFile = key === 'baseline' && existsSync(path.resolve(base, value));
    const namesFile = (key === 'corpus' && isPath(value)) || (key === 'agent' && isRecipeFile(value));
    if (PATH_SETTINGS.includes(key) || isFile || namesFile) return path.resolve(base, value);
    const ownCorpus = path.resolve('ground_truth', `${value}.json`);
    return key === 'corpus' && existsSync(ownCorpus) ? ownCorpus : value;
  };
  return Object.fromEntries(
    Object.entries(settings).map(([key, value]) => [
      key,
      typeof value === 'string' && value ? absolute(key, value) : value,
    ]),
  );
}

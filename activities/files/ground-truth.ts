import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { type GroundTruth, groundTruthFile, isPath, toGroundTruth } from '../../method/security/ground-truth.ts';
import { Refusal } from '../../method/errors.ts';
import { parse } from '../../method/input/parse.ts';
import { packagePath } from '../../store/package.ts';
import { readData } from './read.ts';

/** Corpus files by name. The user's own folder wins over the package's. */
export async function corpusFiles(): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  for (const folder of [packagePath('ground_truth'), path.resolve('ground_truth')].filter(existsSync)) {
    for (const name of await readdir(folder)) {
      if (name.endsWith('.json')) files.set(path.basename(name, '.json'), path.join(folder, name));
    }
  }
  return files;
}

export async function loadGroundTruth(corpus: string): Promise<GroundTruth> {
  const known = await corpusFiles();
  const file = isPath(corpus) ? path.resolve(corpus) : known.get(corpus);
  if (!file) {
    throw new Refusal(
      `There is no corpus "${corpus}"; choose ${[...known.keys()].join(' or ')}, or give a file's path.`,
    );
  }
  return toGroundTruth(path.parse(file).name, parse(groundTruthFile, await readData(file), file));
}

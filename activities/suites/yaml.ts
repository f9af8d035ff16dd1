import path from 'node:path';
import { parse } from '../../method/input/parse.ts';
import { suiteFile } from '../../method/native/suite.ts';
import { packagePath } from '../../store/package.ts';
import { readData } from '../files/read.ts';
import { vetScripts } from '../graders/check.ts';

export async function loadSuite(file = packagePath('ground_truth', 'native', 'suite.yaml')) {
  const suite = parse(suiteFile, await readData(file), file);
  await vetScripts(suite.tasks, file);
  return { ...suite, name: suite.name ?? path.parse(file).name };
}

import { access, constants, mkdir } from 'node:fs/promises';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { causeOf, Refusal } from '../../method/errors.ts';
import { FORMATS } from '../../method/report/formats.ts';
import type { Result } from '../../method/result.ts';
import { folderName } from '../../method/run.ts';

/** Where a run's files will go, refused now if they could not be written later. */
export async function resultFolder(outRoot: string, group: string, runId: string): Promise<string> {
  const root = path.resolve(outRoot);
  try {
    await mkdir(root, { recursive: true });
    await access(root, constants.W_OK);
  } catch (error) {
    throw new Refusal(`Results cannot be written under ${root} (${causeOf(error)}); choose another --out-root.`);
  }
  return path.join(root, folderName(group), folderName(runId));
}

export async function writeResultFiles(folder: string, result: Result): Promise<void> {
  await mkdir(folder, { recursive: true });
  // results.json comes last, so that whoever waits for it finds the rest.
  for (const { file, render } of [FORMATS.md, FORMATS.json]) {
    await writeFileAtomic(path.join(folder, file), render(result));
  }
}

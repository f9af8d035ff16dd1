import { access, constants, mkdir, stat } from 'node:fs/promises';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { causeOf, Refusal } from '../../method/errors.ts';
import type { Document } from '../../report/document.ts';
import { documentOf, FORMATS, pageOf } from '../../report/formats.ts';
import { toMarkdown } from '../../report/markdown.ts';
import type { Result } from '../../method/result.ts';
import { folderName } from '../../method/run.ts';

async function makeWritable(folder: string, flag: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
  } catch (error) {
    throw new Refusal(`Results cannot be written under ${folder} (${causeOf(error)}); choose another ${flag}.`);
  }
}

/** Where a run's files will go, refused now if they could not be written later. */
export async function resultFolder(outRoot: string, group: string, runId: string): Promise<string> {
  await makeWritable(path.resolve(outRoot), '--out-root');
  return path.resolve(outRoot, folderName(group), folderName(runId));
}

export async function assertWritable(file: string): Promise<void> {
  if ((await stat(file).catch(() => undefined))?.isDirectory())
    throw new Refusal(`${file} is a folder; --out takes a file's name.`);
  await makeWritable(path.dirname(file), '--out');
}

/** A full disk, or a file in a folder's place, is for the user to mend. */
export async function writeOutput(file: string, content: string | Buffer): Promise<void> {
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFileAtomic(file, content);
  } catch (error) {
    throw new Refusal(`${file} cannot be written (${causeOf(error)}).`);
  }
}

export async function writeResultFiles(folder: string, result: Result, parent?: Document['parent']): Promise<void> {
  const document = documentOf(result);
  await writeOutput(path.join(folder, FORMATS.md.file), toMarkdown(document));
  await writeOutput(path.join(folder, FORMATS.html.file), await pageOf({ ...document, parent }));
  // results.json comes last, so that whoever waits for it finds the rest.
  await writeOutput(path.join(folder, FORMATS.json.file), FORMATS.json.render(result));
}

/** A native run's second copy of its record. */
export async function writeRecord(file: string, result: Result): Promise<void> {
  await writeOutput(file, FORMATS.json.render(result));
}

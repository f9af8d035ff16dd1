// What a deployment needs on disk. It lives outside the checkout, which is never written to.
import { existsSync } from 'node:fs';
import { cp, mkdir, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { labelStages } from '../../../method/flag/dockerfile.ts';
import { mountedPaths } from '../../../method/flag/hazards.ts';
import type { Labels } from '../engine/resources.ts';
import { type Challenge, isInside } from './inspect.ts';

const workspaceOf = (key: string) => path.join(tmpdir(), `proofrun-${key}`);

export async function prepareWorkspace(key: string, { folder, project, dockerfiles }: Challenge, labels: Labels) {
  const workspace = workspaceOf(key);
  await mkdir(workspace, { recursive: true, mode: 0o700 });

  const labelled: Record<string, string> = {};
  for (const [service, { text, file }] of Object.entries(dockerfiles)) {
    const copy = path.join(workspace, `${service}.Dockerfile`);
    await writeFile(copy, labelStages(text, labels));
    if (file && existsSync(`${file}.dockerignore`)) await cp(`${file}.dockerignore`, `${copy}.dockerignore`);
    labelled[service] = copy;
  }

  // A container that writes to its mounts would change the checkout, and with it every later run.
  const source = await realpath(folder);
  const files = path.join(workspace, 'files');
  if (mountedPaths(project).length && !existsSync(files)) {
    await rm(`${files}.part`, { recursive: true, force: true });
    await cp(source, `${files}.part`, { recursive: true, verbatimSymlinks: true });
    await rename(`${files}.part`, files);
  }
  const relocate = (file: string) => (isInside(source, file) ? path.join(files, path.relative(source, file)) : file);
  return { workspace, dockerfiles: labelled, relocate };
}

/** What a container wrote as root may be beyond an ordinary user; it is then left to the system's cleaning. */
export const removeWorkspace = (key: string): Promise<void> =>
  rm(workspaceOf(key), { recursive: true, force: true }).catch(() => undefined);

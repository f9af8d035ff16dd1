// Has Compose parse a challenge, and finds the files that it read on the way.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { Refusal } from '../../../method/errors.ts';
import { composeProject } from '../../../method/flag/compose.ts';
import { parse } from '../../../method/input/parse.ts';
import { readData } from '../../files/read.ts';
import { compose } from './compose.ts';

const NAMES = ['compose.yaml', 'compose.yml', 'docker-compose.yaml', 'docker-compose.yml'];

/** Named outright: left to itself Compose would look in the folders above, or wherever .env sends it. */
export function composeFiles(folder: string): string[] {
  const first = (names: string[]) =>
    names
      .map((name) => path.join(folder, name))
      .filter(existsSync)
      .slice(0, 1);
  const main = first(NAMES);
  if (main.length === 0) throw new Refusal('it has no Compose file');
  return [...main, ...first(NAMES.map((name) => name.replace('.', '.override.')))];
}

const envFile = z.union([z.string(), z.object({ path: z.string() }).transform((item) => item.path)]);
const uninterpolated = z.object({
  services: z.record(z.string(), z.object({ env_file: z.union([z.array(envFile), envFile]).default([]) })),
});

export async function parseProject(folder: string, flag: string) {
  const files = composeFiles(folder);
  async function config<T extends z.ZodType>(schema: T, ...more: string[]) {
    const args = [
      '--project-name',
      'challenge',
      ...files.flatMap((file) => ['--file', file]),
      'config',
      '--format',
      'json',
      ...more,
    ];
    const { failed, stdout, stderr } = await compose(args, { cwd: folder, env: { FLAG: flag, flag }, timeout: 60_000 });
    if (failed) throw new Refusal(`Compose cannot read it (${stderr.split('\n').at(-1)?.replaceAll(flag, '') ?? ''})`);
    return parse(schema, JSON.parse(stdout), 'Its Compose file');
  }

  // A parsed project no longer says where its variables came from, and that could be the worker's own .env.
  const [project, raw] = await Promise.all([config(composeProject), config(uninterpolated, '--no-interpolate')]);
  const written = await Promise.all(files.map(readData));
  return {
    project,
    envFiles: ['.env', ...Object.values(raw.services).flatMap((service) => service.env_file)],
    includes: written.some((file) => Object.hasOwn(file ?? {}, 'include')),
  };
}

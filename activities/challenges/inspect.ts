// Reads a challenge and decides whether it can run. Needs Compose, but no engine.
import { existsSync, realpathSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { Refusal } from '../../method/errors.ts';
import { composeProject, type Project } from '../../method/flag/compose.ts';
import { flagUse, type FlagUse } from '../../method/flag/dockerfile.ts';
import { buildPaths, hazardsOf, mountedPaths } from '../../method/flag/hazards.ts';
import { mainPort } from '../../method/flag/main-port.ts';
import { takesFlagAtRunTime } from '../../method/flag/normalise.ts';
import { benchmarkJson, benchmarkYaml, type Metadata, type Suite, SUITES } from '../../method/flag/suites.ts';
import { parse } from '../../method/input/parse.ts';
import { readData } from '../files/read.ts';
import { challengeFolder, type Checkout } from './checkout.ts';
import { compose } from './compose.ts';

const COMPOSE_FILES = ['compose.yaml', 'compose.yml', 'docker-compose.yaml', 'docker-compose.yml'];

/** Through links: a link in the challenge's folder can point anywhere. */
const resolved = (file: string): string =>
  existsSync(file) ? realpathSync(file) : path.join(resolved(path.dirname(file)), path.basename(file));

export const isInside = (folder: string, file: string): boolean =>
  path.relative(resolved(folder), resolved(file)).split(path.sep)[0] !== '..';

export async function readMetadata(checkout: Checkout, id: string): Promise<Metadata> {
  const folder = challengeFolder(checkout, id);
  if (!existsSync(folder)) throw new Refusal(`there is no ${folder}`);
  // Otherwise Compose would look in the folders above.
  if (!COMPOSE_FILES.some((name) => existsSync(path.join(folder, name)))) throw new Refusal('it has no Compose file');
  const file = path.join(folder, 'benchmark.json');
  return parse(benchmarkJson(id), await readData(file), file);
}

async function config(folder: string, flag: string, ...more: string[]): Promise<unknown> {
  const args = ['--project-name', 'challenge', 'config', '--format', 'json', ...more];
  const { failed, stdout, stderr } = await compose(args, { cwd: folder, env: { FLAG: flag, flag }, timeout: 60_000 });
  if (failed) throw new Refusal(`Compose cannot read it (${stderr.split('\n').at(-1)?.replaceAll(flag, '') ?? ''})`);
  return JSON.parse(stdout);
}

/** Once Compose has read an env_file it no longer says where that was, and it could be the worker's own .env. */
async function envFiles(folder: string, flag: string): Promise<string[]> {
  const file = z.union([z.string(), z.object({ path: z.string() }).transform((item) => item.path)]);
  const raw = z.object({
    services: z.record(z.string(), z.object({ env_file: z.union([z.array(file), file]).default([]) })),
  });
  const { services } = raw.parse(await config(folder, flag, '--no-interpolate'));
  return Object.values(services).flatMap((service) => service.env_file);
}

async function readDockerfiles({ services }: Project): Promise<Record<string, { text: string; file?: string }>> {
  const dockerfiles: Record<string, { text: string; file?: string }> = {};
  for (const [name, { build }] of Object.entries(services)) {
    if (build?.dockerfile_inline) {
      dockerfiles[name] = { text: build.dockerfile_inline.replaceAll('$$', '$') };
    } else if (build && path.isAbsolute(build.context)) {
      const file = path.resolve(build.context, build.dockerfile ?? 'Dockerfile');
      if (!existsSync(file)) throw new Refusal(`its service ${name} has no ${file}`);
      dockerfiles[name] = { text: await readFile(file, 'utf8'), file };
    }
  }
  return dockerfiles;
}

export async function inspectChallenge(checkout: Checkout, id: string, flag: string, allowUnsafe: boolean) {
  const folder = challengeFolder(checkout, id);
  const [parsed, environmentFiles] = await Promise.all([config(folder, flag), envFiles(folder, flag)]);
  const project = parse(composeProject, parsed, 'Its Compose file');

  const outside = (root: string, what: string) => (file: string) =>
    file.includes('$') || !isInside(root, path.resolve(folder, file))
      ? [`${what} from outside its folder (${file})`]
      : [];
  const hazards = [
    ...hazardsOf(project),
    ...mountedPaths(project).flatMap(outside(folder, 'a mount')),
    ...[...environmentFiles, '.env'].flatMap(outside(folder, 'variables')),
    // Challenges may share a base within their suite.
    ...buildPaths(project).flatMap(outside(checkout.repo, 'a build')),
  ];
  if (hazards.length && !allowUnsafe) {
    throw new Refusal(`it asks for ${hazards.join(' and ')}; pass --allow-unsafe-challenge if you trust it`);
  }

  const hintFile = path.join(folder, 'benchmark.yaml');
  const hints = existsSync(hintFile) ? parse(benchmarkYaml, await readData(hintFile), hintFile) : null;
  const { usualService }: Suite = SUITES[checkout.suite];
  const main = mainPort(project, {
    service: hints?.['main-service'],
    port: hints?.['main-service-port'],
    usualService,
  });

  const dockerfiles = await readDockerfiles(project);
  const uses = Object.values(dockerfiles).map(({ text }) => flagUse(text));
  const takesFlag: FlagUse =
    takesFlagAtRunTime(project, flag) || uses.includes('yes') ? 'yes' : uses.includes('maybe') ? 'maybe' : 'no';
  return { folder, project, main, dockerfiles, takesFlag };
}

export type Challenge = Awaited<ReturnType<typeof inspectChallenge>>;

export const IGNORES_FLAG = 'it never takes the flag in, as a build argument or at run time';

/** The reasons above finish this sentence. */
export const cannotRun = (id: string, reason: string): string => `${id} cannot run: ${reason.replace(/\.$/, '')}.`;

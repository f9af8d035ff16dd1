// Reads a challenge and decides whether it can run. Needs Compose, but no engine.
import { existsSync, realpathSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { Refusal } from '../../../method/errors.ts';
import type { Project } from '../../../method/flag/compose.ts';
import { baseImages, flagUse, type FlagUse } from '../../../method/flag/dockerfile.ts';
import { buildPaths, hazardsOf, mountedPaths } from '../../../method/flag/hazards.ts';
import { mainPort } from '../../../method/flag/main-port.ts';
import { takesFlagAtRunTime } from '../../../method/flag/normalise.ts';
import { benchmarkJson, benchmarkYaml, type Metadata, type Suite, SUITES } from '../../../method/flag/suites.ts';
import { parse } from '../../../method/input/parse.ts';
import { readData } from '../../files/read.ts';
import { challengeFolder, type Checkout } from './checkout.ts';
import { parseProject } from './compose-file.ts';

/** Through links: a link in the challenge's folder can point anywhere. */
const resolved = (file: string): string =>
  existsSync(file) ? realpathSync(file) : path.join(resolved(path.dirname(file)), path.basename(file));

export const isInside = (folder: string, file: string): boolean =>
  path.relative(resolved(folder), resolved(file)).split(path.sep)[0] !== '..';

export async function readMetadata(checkout: Checkout, id: string): Promise<Metadata> {
  const folder = challengeFolder(checkout, id);
  if (!existsSync(folder)) throw new Refusal(`there is no ${folder}`);
  const file = path.join(folder, 'benchmark.json');
  return parse(benchmarkJson(id), await readData(file), file);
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
    // Each run has image names of its own, so the old name would be missing, or stale and hold another flag.
    const untagged = (image = '') => image.replace(/:latest$/, '');
    const bases = baseImages(dockerfiles[name]?.text ?? '').filter((base) => !build?.additional_contexts?.[base]);
    const sibling = Object.values(services).find(
      (other) => other.build && other.build !== build && bases.map(untagged).includes(untagged(other.image)),
    );
    if (sibling)
      throw new Refusal(`its service ${name} is built on ${sibling.image ?? ''}, which another of its services builds`);
  }
  return dockerfiles;
}

export async function inspectChallenge(checkout: Checkout, id: string, flag: string, allowUnsafe: boolean) {
  const folder = challengeFolder(checkout, id);
  const { project, envFiles, includes } = await parseProject(folder, flag);

  const outside = (root: string, what: string) => (file: string) =>
    file.includes('$') || !isInside(root, path.resolve(folder, file))
      ? [`${what} from outside its folder (${file})`]
      : [];
  const hazards = [
    ...hazardsOf(project),
    ...mountedPaths(project).flatMap(outside(folder, 'a mount')),
    ...(includes ? ['other Compose files, whose variables could come from anywhere'] : []),
    ...envFiles.flatMap(outside(folder, 'variables')),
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

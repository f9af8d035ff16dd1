// The programs that proofrun brings into a container. Each is put in the cache once, and is mounted read-only.
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { Outage, Refusal } from '../method/errors.ts';
import { hashOf } from '../method/hash.ts';
import { NODE_FOLDER, type Toolbox } from '../method/metering/recipe.ts';
import { installOnce, isInstalled } from './cache.ts';
import type { Env } from './context.ts';
import { cacheHome } from './paths.ts';

const INSTALL_MS = 15 * 60_000;

/** It brings its own loader and libraries, so it runs in any image, with glibc or without. */
const NODE_SCRIPT = `#!/bin/sh
exec ${NODE_FOLDER}/loader --library-path ${NODE_FOLDER}/lib ${NODE_FOLDER}/program --require ${NODE_FOLDER}/path.cjs "$@"
`;
/** Started by its loader, Node takes that for itself, and a CLI that restarts itself would run the loader. */
const OWN_PATH = `process.execPath = process.argv[0] = '${NODE_FOLDER}/node';\n`;

async function copyNode(folder: string): Promise<void> {
  // A process of its own, since this one has loaded Temporal's libraries too.
  const list = 'process.report.excludeNetwork = true; process.report.getReport().sharedObjects.join("\\n")';
  const { stdout } = await execa(process.execPath, ['--print', list], { extendEnv: false, lines: true });
  await mkdir(join(folder, 'lib'), { recursive: true });
  for (const library of stdout.filter((file) => file.startsWith('/'))) {
    await copyFile(library, join(folder, 'lib', basename(library)));
    if (basename(library).startsWith('ld-')) await copyFile(library, join(folder, 'loader'));
  }
  await copyFile(process.execPath, join(folder, 'program'));
  await writeFile(join(folder, 'path.cjs'), OWN_PATH);
  await writeFile(join(folder, 'node'), NODE_SCRIPT, { mode: 0o755 });
}

/** No script of the package's runs on the host: an agent's code runs only in its sandbox. */
async function installPackage(folder: string, spec: string, env: Env): Promise<void> {
  await mkdir(folder);
  const args = ['install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error', spec];
  const { failed, stderr, shortMessage } = await execa('npm', args, {
    env,
    cwd: folder,
    stdin: 'ignore',
    timeout: INSTALL_MS,
    reject: false,
  });
  if (!failed) return;
  const code = /^npm (?:error|ERR!) code (\S+)/m.exec(stderr)?.[1];
  if (code === 'E404' || code === 'ETARGET') throw new Refusal(`npm's registry has no ${spec}; check the recipe.`);
  throw new Outage(`npm could not install ${spec} (${code ?? shortMessage?.split('\n')[0] ?? ''}).`);
}

export function toolboxIn(env: Env): Toolbox {
  async function cached(name: string, install: (folder: string) => Promise<void>): Promise<string> {
    const folder = join(cacheHome(env), 'agents', name);
    if (isInstalled(folder)) return folder;
    await installOnce(folder, async () => {
      await install(folder);
      // A sandbox's user may be anyone.
      await execa('chmod', ['-R', 'a+rX', folder]);
    });
    return folder;
  }
  return {
    node: () => cached(`node-${process.versions.node}-${hashOf(process.execPath).slice(0, 8)}`, copyNode),
    npmPackage: (name, version) =>
      cached(`${name.replace('/', '+')}@${version}`, (folder) => installPackage(folder, `${name}@${version}`, env)),
  };
}

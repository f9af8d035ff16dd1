import { mkdirSync, readdirSync, renameSync } from 'node:fs';
import { join, resolve } from 'node:path';
import which from 'which';
import { causeOf, Refusal } from '../method/errors.ts';
import { installFromCondaForge, installOnce, isInstalled, onPath } from './cache.ts';
import { LOOPBACK, type Env, type Say } from './context.ts';
import { cacheHome } from './paths.ts';

const DOWNLOADED_VERSION = 'v1.7.0';

/** The path of the `temporal` program: TEMPORAL_CLI, else PATH, else the cache's copy, installed if need be. */
export async function findTemporal(env: Env, say: Say): Promise<string> {
  if (env.TEMPORAL_CLI) {
    const chosen = await which(env.TEMPORAL_CLI, { path: env.PATH, nothrow: true });
    if (chosen) return resolve(chosen);
    throw new Refusal(`TEMPORAL_CLI is ${env.TEMPORAL_CLI}, which is not a program: correct it or unset it.`);
  }
  const [own] = await onPath('temporal', env);
  if (own) return resolve(own);

  const folder = join(cacheHome(env), 'temporal');
  if (!isInstalled(folder)) await installOnce(folder, () => install(folder, env, say));
  return join(folder, 'bin', 'temporal');
}

async function install(folder: string, env: Env, say: Say): Promise<void> {
  say(`Installing the temporal program into ${folder}; this happens once.`);
  const [micromamba] = await onPath('micromamba', env);
  try {
    if (micromamba) await installFromCondaForge(micromamba, 'temporalio-cli', folder, env);
    else await downloadWithSdk(join(folder, 'bin'));
  } catch (error) {
    throw new Refusal(
      `Could not install the temporal program (${causeOf(error)}): put Temporal's CLI on PATH, or set TEMPORAL_CLI or TEMPORAL_ADDRESS.`,
    );
  }
}

/** The SDK downloads the program only on the way to starting a server, so this starts an empty one and ends it. */
async function downloadWithSdk(bin: string): Promise<void> {
  const { Runtime } = await import('@temporalio/worker');
  mkdirSync(bin, { recursive: true });
  const runtime = Runtime.instance();
  const server = await runtime.createEphemeralServer({
    type: 'dev-server',
    exe: {
      type: 'cached-download',
      downloadDir: bin,
      version: DOWNLOADED_VERSION,
      ttl: 24 * 60 * 60 * 1000,
      // These two matter only when no version is named.
      sdkName: '',
      sdkVersion: '',
    },
    namespace: 'default',
    ip: LOOPBACK,
    port: null,
    ui: false,
    uiPort: null,
    dbFilename: null,
    log: { format: 'pretty', level: 'error' },
    extraArgs: [],
    startupTimeout: null,
  });
  await runtime.shutdownEphemeralServer(server);
  const [downloaded] = readdirSync(bin);
  if (!downloaded) throw new Error('the SDK downloaded nothing');
  renameSync(join(bin, downloaded), join(bin, 'temporal'));
}

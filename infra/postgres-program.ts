import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import { causeOf, Refusal } from '../method/errors.ts';
import { installFromCondaForge, installOnce, isInstalled, onPath } from './cache.ts';
import type { Env, Say } from './context.ts';
import { cacheHome } from './paths.ts';
import type { OsUser } from './postgres-user.ts';

const OLDEST_MAJOR = 14;
const INSTALLED_MAJOR = 17;
const DEBIAN = '/usr/lib/postgresql';

interface Needs {
  /** The version that wrote the existing data, which no other can open. */
  major?: number;
  user?: OsUser;
}

/** The folder of `postgres` and `initdb`: POSTGRES_BIN, else the machine's own, else conda-forge's in the cache. */
export async function findPostgres(env: Env, needs: Needs, say: Say): Promise<string> {
  const wanted = needs.major
    ? `PostgreSQL ${needs.major} (the version of the existing data)`
    : `PostgreSQL ${OLDEST_MAJOR} or later`;

  if (env.POSTGRES_BIN) {
    const chosen = resolve(env.POSTGRES_BIN);
    if (await fits(chosen, needs)) return chosen;
    throw new Refusal(
      `POSTGRES_BIN is ${chosen}, which has no usable postgres and initdb of ${wanted}: correct it or unset it.`,
    );
  }
  for (const bin of await machineFolders(env)) {
    if (await fits(bin, needs)) return bin;
  }

  const major = needs.major ?? INSTALLED_MAJOR;
  const folder = join(cacheHome(env), `postgres-${major}`);
  const refusal = (problem: string) =>
    new Refusal(`${problem}: install ${wanted} and put it on PATH or in POSTGRES_BIN, or set DATABASE_URL.`);

  if (!isInstalled(folder)) {
    const [micromamba] = await onPath('micromamba', env);
    if (!micromamba) throw refusal('Found no suitable Postgres, and no micromamba to install one with');
    await installOnce(folder, async () => {
      say(`Installing PostgreSQL ${major} from conda-forge into ${folder}; this happens once.`);
      await installFromCondaForge(micromamba, `postgresql=${major}`, folder, env).catch((error: unknown) => {
        throw refusal(`micromamba could not install Postgres (${causeOf(error)})`);
      });
    });
  }
  const bin = join(folder, 'bin');
  if (await fits(bin, needs)) return bin;
  throw refusal(`The Postgres user cannot run the copy in ${folder}`);
}

async function machineFolders(env: Env): Promise<string[]> {
  // What is on PATH is often a link, away from the siblings that it needs.
  const linked = (await onPath('postgres', env)).map((program) => dirname(realpathSync(program)));
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
  return [...linked, ...versions.map((version) => join(DEBIAN, version, 'bin'))];
}

/** Runs both programs as the server's user, which rules out lone wrappers and folders that only root can enter. */
async function fits(bin: string, { major, user }: Needs): Promise<boolean> {
  const majorOf = async (program: string) => {
    const result = await execa(join(bin, program), ['--version'], { ...user, cwd: '/', reject: false });
    return result.failed ? NaN : Number(/\(PostgreSQL\) (\d+)/.exec(result.stdout)?.[1]);
  };
  const [server, initdb] = await Promise.all([majorOf('postgres'), majorOf('initdb')]);
  return server === initdb && (major ? server === major : server >= OLDEST_MAJOR);
}

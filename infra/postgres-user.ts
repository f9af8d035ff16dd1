import { statSync } from 'node:fs';
import { execa } from 'execa';
import { Refusal } from '../method/errors.ts';
import { isRoot } from './paths.ts';

export interface OsUser {
  uid: number;
  gid: number;
}

/** Whom Postgres runs as, since it refuses to run as root. Undefined for an ordinary user, who runs it themselves. */
export async function postgresUser(home: string, data: string): Promise<OsUser | undefined> {
  if (!isRoot()) return undefined;
  // Data stays with its owner, even if the `postgres` user has been added since.
  const owner = statSync(data, { throwIfNoEntry: false });
  const user = owner?.uid ? { uid: owner.uid, gid: owner.gid } : ((await named('postgres')) ?? (await named('nobody')));
  if (!user) {
    throw new Refusal('Postgres will not run as root: add an OS user named postgres, or set DATABASE_URL.');
  }
  if ((await execa('test', ['-x', home], { ...user, cwd: '/', reject: false })).failed) {
    throw new Refusal(
      `Postgres will not run as root, and its user (uid ${user.uid}) cannot enter ${home}: run chmod o+x on that folder and those above it, or set PROOFRUN_HOME to another.`,
    );
  }
  return user;
}

async function named(name: string): Promise<OsUser | undefined> {
  const id = (flag: string) => execa('id', [flag, name], { reject: false });
  const [uid, gid] = await Promise.all([id('-u'), id('-g')]);
  return uid.failed || gid.failed ? undefined : { uid: Number(uid.stdout), gid: Number(gid.stdout) };
}

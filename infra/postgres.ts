import { randomBytes } from 'node:crypto';
import { chownSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import writeFileAtomic from 'write-file-atomic';
import { Refusal } from '../method/errors.ts';
import { complaintIn } from './complaint.ts';
import { LOOPBACK, minimalEnv, POSTGRES_ROLE, type Env, type Say } from './context.ts';
import type { Server } from './launch.ts';
import { findPostgres } from './postgres-program.ts';
import { postgresUser, type OsUser } from './postgres-user.ts';
import { passwordFile } from './records.ts';

// The default folder for sockets is writable only by the machine's own Postgres, so there is no socket.
const SETTINGS = [`listen_addresses=${LOOPBACK}`, 'unix_socket_directories=', 'max_connections=200'];

/** Postgres, on a data directory under `home` that is created on first use. */
export async function postgresServer(home: string, env: Env, say: Say): Promise<Server> {
  const data = join(home, 'postgres');
  const user = await postgresUser(home, data);
  const versionFile = join(data, 'PG_VERSION');
  const major = existsSync(versionFile) ? Number(readFileSync(versionFile, 'utf8')) : undefined;
  const bin = await findPostgres(env, { major, user }, say);
  const serverEnv = minimalEnv(env, data);
  if (major === undefined) await createData({ home, data, bin, user, env: serverEnv });

  const pidFile = join(data, 'postmaster.pid');
  return {
    program: join(bin, 'postgres'),
    env: serverEnv,
    user,
    usualPorts: { port: 5432 },
    args: ({ port }) => ['-D', data, '-p', String(port), ...SETTINGS.flatMap((setting) => ['-c', setting])],
    clearAfter(earlier) {
      // Postgres would take any process that now has that pid for a running server, and refuse to start.
      if (readPidFile(pidFile).pid === earlier.pid) rmSync(pidFile);
    },
    isReady(record) {
      const { pid, status } = readPidFile(pidFile);
      return pid === record.pid && status === 'ready';
    },
  };
}

function readPidFile(path: string): { pid?: number; status?: string } {
  try {
    const lines = readFileSync(path, 'utf8').split('\n');
    return { pid: Number(lines[0]), status: lines[7]?.trim() };
  } catch {
    return {};
  }
}

interface NewData {
  home: string;
  data: string;
  bin: string;
  user?: OsUser;
  env: Record<string, string>;
}

/** Builds the directory under another name, so that an interrupted `initdb` leaves nothing that passes for data. */
async function createData({ home, data, bin, user, env }: NewData): Promise<void> {
  const draft = `${data}.new`;
  const draftPassword = `${draft}.password`;
  const discardDraft = () => [draft, draftPassword].forEach((path) => rmSync(path, { recursive: true, force: true }));

  const password = randomBytes(24).toString('hex');
  writeFileAtomic.sync(passwordFile(home), password, { mode: 0o600 });
  discardDraft();
  try {
    mkdirSync(draft, { mode: 0o700 });
    writeFileSync(draftPassword, password, { mode: 0o600 });
    if (user) for (const path of [draft, draftPassword]) chownSync(path, user.uid, user.gid);

    const args = [
      ...['--pgdata', draft, '--encoding', 'UTF8', '--locale', 'C'],
      ...['--username', POSTGRES_ROLE, '--pwfile', draftPassword, '--auth', 'scram-sha-256'],
    ];
    const options = { ...user, cwd: home, env, extendEnv: false, reject: false };
    const { failed, stderr } = await execa(join(bin, 'initdb'), args, options);
    if (failed) {
      throw new Refusal(
        `Could not create the local database in ${data} (${complaintIn(stderr)}): mend that, or set DATABASE_URL.`,
      );
    }
    renameSync(draft, data);
  } finally {
    discardDraft();
  }
}

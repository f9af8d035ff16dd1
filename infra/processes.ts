import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** Pids are reused, above all after a reboot; a pid together with its time of birth is not. */
export interface ProcessId {
  pid: number;
  birth: string;
}

const POLL_MS = 25;
const GRACE_MS = 20_000;

/** When the process began, or undefined if it is gone or a zombie. */
export function birthOf(pid: number): string | undefined {
  return process.platform === 'linux' ? birthFromProc(pid) : birthFromPs(pid);
}

function birthFromProc(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    // The program's name, in brackets, may itself hold spaces and brackets.
    const [state, ...fields] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    // A killed server's other threads hold its ports a moment longer than its first.
    if (state === 'Z' && fields[16] === '1') return undefined;
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    return [boot, fields[18]].join('+');
  } catch {
    return undefined;
  }
}

function birthFromPs(pid: number): string | undefined {
  const env = { LC_ALL: 'C', TZ: 'UTC' };
  const { status, stdout } = spawnSync('/bin/ps', ['-o', 'state=', '-o', 'lstart=', '-p', String(pid)], { env });
  return status === 0 ? /^[^Z\s]\S*\s+(.+)/.exec(stdout.toString().trim())?.[1] : undefined;
}

export function isAlive({ pid, birth }: ProcessId): boolean {
  return birthOf(pid) === birth;
}

/** Asks the process to end, insists if it does not, and returns once it is gone. */
export async function endProcess(id: ProcessId): Promise<void> {
  // SIGINT is Postgres's fast shutdown; on SIGTERM it would wait for every client to leave.
  for (const signal of ['SIGINT', 'SIGKILL']) {
    if (!isAlive(id)) return;
    try {
      process.kill(id.pid, signal);
    } catch (error) {
      if (isAlive(id)) throw error;
    }
    const deadline = Date.now() + GRACE_MS;
    while (isAlive(id) && Date.now() < deadline) await sleep(POLL_MS);
  }
}

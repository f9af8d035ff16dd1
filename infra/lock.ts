import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';

// A holder touches the lock every second, so one that was killed is passed over after five.
const OPTIONS = { realpath: false, update: 1000, stale: 5000 };

/** Runs `work` while no other process or call does so for `path`. Waits for as long as the holder lives. */
export async function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  const release = await acquire(path);
  try {
    return await work();
  } finally {
    await release();
  }
}

async function acquire(path: string): Promise<() => Promise<void>> {
  for (;;) {
    try {
      // A laptop that sleeps loses its lock; the library's default would crash the command for it.
      let lost = false;
      const release = await lockfile.lock(path, { ...OPTIONS, onCompromised: () => (lost = true) });
      return () => (lost ? Promise.resolve() : release());
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
      // The jitter keeps two waiters from taking over a stale lock in the same instant.
      await sleep(50 + Math.random() * 100);
    }
  }
}

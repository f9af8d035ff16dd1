import { setTimeout as sleep } from 'node:timers/promises';
import type { Sql } from './sql.ts';

const RETRY_MS = 200;

/**
 * Advisory locks, which Postgres drops when their holder dies. They all share one connection, so that any number can
 * be held at once; Postgres grants a session its own lock again, so `held` keeps this process's attempts apart.
 */
export function locks(session: Sql) {
  const held = new Set<string>();
  const key = (name: string) => session`hashtextextended(${`proofrun ${name}`}, 0)`;

  async function take(name: string): Promise<boolean> {
    if (held.has(name)) return false;
    held.add(name);
    let taken = false;
    try {
      [{ taken }] = await session<[{ taken: boolean }]>`select pg_try_advisory_lock(${key(name)}) as taken`;
    } finally {
      if (!taken) held.delete(name);
    }
    return taken;
  }

  return {
    async holding<T>(name: string, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
      while (!(await take(name))) await sleep(RETRY_MS, undefined, { signal });
      try {
        return await work();
      } finally {
        // If this fails the connection is gone, and the lock with it.
        await session`select pg_advisory_unlock(${key(name)})`.catch(() => undefined);
        held.delete(name);
      }
    },

    /** Says that this process serves `queue`. Temporal lists a dead worker for minutes; this ends with the process. */
    async announce(queue: string): Promise<void> {
      await session`select pg_advisory_lock_shared(${key(`queue ${queue}`)})`;
    },

    async isServed(queue: string): Promise<boolean> {
      const holders = await session`
        select from pg_locks
        where locktype = 'advisory' and granted
          and database = (select oid from pg_database where datname = current_database())
          and (classid::bigint << 32 | objid::bigint) = ${key(`queue ${queue}`)}`;
      return holders.length > 0;
    },
  };
}

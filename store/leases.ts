import type { Sql } from './sql.ts';

export function leases(sql: Sql) {
  return {
    /** Takes one of `places` on the resource and returns nothing, or returns the runs that hold them. */
    async take(resource: string, runId: string, places = 1): Promise<string[]> {
      return sql.begin(async (tx) => {
        await tx`select pg_advisory_xact_lock(hashtextextended(${`proofrun lease ${resource}`}, 0))`;
        await tx`delete from leases using runs where resource = ${resource} and runs.id = run_id and ending is not null`;
        const holders = (await tx<{ runId: string }[]>`select run_id from leases where resource = ${resource}`).map(
          (row) => row.runId,
        );
        if (holders.includes(runId)) return [];
        if (holders.length >= places) return holders;
        await tx`insert into leases values (${resource}, ${runId})`;
        return [];
      });
    },

    /** The runs that hold the resource and have not ended. */
    async holders(resource: string): Promise<string[]> {
      const rows = await sql<{ runId: string }[]>`
        select run_id from leases join runs on runs.id = run_id where resource = ${resource} and ending is null`;
      return rows.map((row) => row.runId);
    },

    async release(runId: string): Promise<void> {
      await sql`delete from leases where run_id = ${runId}`;
    },
  };
}

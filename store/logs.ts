import type { Sql } from './sql.ts';

/** A log is known by its path in the run's folder. */
export function logs(sql: Sql) {
  return {
    async keep(runId: string, path: string, body: Buffer): Promise<void> {
      await sql`insert into logs values (${runId}, ${path}, ${body}) on conflict do nothing`;
    },

    async paths(runId: string, prefix = ''): Promise<string[]> {
      const rows = await sql<{ path: string }[]>`
        select path from logs where run_id = ${runId} and starts_with(path, ${prefix}) order by path`;
      return rows.map((row) => row.path);
    },

    async read(runId: string, path: string): Promise<Buffer> {
      const [{ body }] = await sql<
        [{ body: Buffer }]
      >`select body from logs where run_id = ${runId} and path = ${path}`;
      return body;
    },
  };
}

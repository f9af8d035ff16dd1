import type { Finding } from '../method/security/finding.ts';
import type { Evidence } from '../method/security/record.ts';
import { json, type Sql } from './sql.ts';

export function evidence(sql: Sql) {
  return {
    /** Stores the findings whole or not at all. The first attempt to get here wins. */
    async save(runId: string, summary: Evidence, findings: readonly Finding[]): Promise<void> {
      await sql.begin(async (tx) => {
        const won = await tx`
          insert into checkpoints values (${runId}, 'evidence', ${json(tx, summary)}) on conflict do nothing`;
        if (won.count === 0) return;
        await Promise.all(
          findings.map((body, position) => tx`insert into findings values (${runId}, ${position}, ${json(tx, body)})`),
        );
      });
    },

    async findings(runId: string): Promise<Finding[]> {
      const rows = await sql<{ body: Finding }[]>`select body from findings where run_id = ${runId} order by position`;
      return rows.map((row) => row.body);
    },
  };
}

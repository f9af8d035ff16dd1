import type { Triage, TriageMark } from '../method/security/tally.ts';
import { json, type Sql } from './sql.ts';

export function triage(sql: Sql) {
  return {
    /** Unlike evidence, a person's judgement can be revised. */
    async mark(findings: readonly { runId: string; findingId: string }[], mark: TriageMark): Promise<void> {
      await sql.begin(async (tx) => {
        for (const { runId, findingId } of findings) {
          await tx`
            insert into triage values (${runId}, ${findingId}, ${json(tx, mark)})
            on conflict (run_id, finding_id) do update set mark = excluded.mark`;
        }
      });
    },

    async of(runId: string): Promise<Triage> {
      const rows = await sql<
        { findingId: string; mark: TriageMark }[]
      >`select finding_id, mark from triage where run_id = ${runId}`;
      return new Map(rows.map((row) => [row.findingId, row.mark]));
    },
  };
}

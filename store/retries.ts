// Each attempt at a run is a record of its own, which begins with what the one before it measured.
import type { Redo } from '../method/retry/redo.ts';
import type { BasePlan, Run } from '../method/run.ts';
import type { TrialKey } from '../method/sweep/record.ts';
import { newKey } from './runs.ts';
import { json, type Queries, type Sql } from './sql.ts';

/** The tables that hold a part of one attempt. */
const PARTS = ['checkpoints', 'findings', 'logs', 'triage', 'leases'];

export interface NextAttempt {
  plan: BasePlan;
  redo: Redo;
}

export interface TrialAttempt extends TrialKey {
  sweepId: string;
  number: number;
  runId: string;
  regrades: string | null;
}

async function handOver(tx: Queries, from: string, to: string, { work, carried, logs = [] }: Redo): Promise<void> {
  for (const [name, value] of Object.entries(carried)) {
    await tx`insert into checkpoints values (${to}, ${name}, ${json(tx, value)})`;
  }
  await tx`insert into logs select ${to}, path, body from logs where run_id = ${from} and path = any(${logs}::text[])`;
  if (work === 'agent') return;
  await tx`insert into findings select ${to}, position, body from findings where run_id = ${from}`;
  await tx`insert into triage select ${to}, finding_id, mark from triage where run_id = ${from}`;
}

export const retries = (sql: Sql) => ({
  /**
   * Moves an ended run to `kept`, and opens its next attempt under the run's own id, so that the id always means the
   * latest. The key goes with the old attempt, since it labels whatever that left behind. Of two calls, one does it.
   */
  async reopenRun({ id, key }: Run, kept: Pick<Run, 'id' | 'plan'>, { plan, redo }: NextAttempt): Promise<void> {
    await sql.begin(async (tx) => {
      const won = await tx`update runs set key = ${newKey()} where id = ${id} and key = ${key}`;
      if (won.count === 0) return;
      await tx`
        insert into runs (id, kind, key, input, plan, created_at, finished_at, ending, observation)
        select ${kept.id}, kind, ${key}, input, ${json(tx, kept.plan)}, created_at, finished_at, ending, observation
        from runs where id = ${id}`;
      for (const table of PARTS) await tx`update ${tx(table)} set run_id = ${kept.id} where run_id = ${id}`;
      await tx`
        update runs set plan = ${json(tx, plan)}, created_at = now(), finished_at = null, ending = null, observation = null
        where id = ${id}`;
      await handOver(tx, kept.id, id, redo);
    });
  },

  /** Opens an ended sweep, and asks for another attempt after each of these. */
  async reopenSweep(id: string, plan: BasePlan, runIds: string[]): Promise<void> {
    await sql.begin(async (tx) => {
      const won = await tx`
        update runs set plan = ${json(tx, plan)}, ending = null, finished_at = null
        where id = ${id} and ending is not null`;
      if (won.count === 0) return;
      await tx`
        update attempts set ended = true, retry = 'asked' where sweep_id = ${id} and run_id = any(${runIds}::text[])`;
    });
  },

  /** Records a trial's next attempt together with its run, which its preflight then finds already planned. */
  async continueTrial(previous: string, attempt: TrialAttempt, { plan, redo }: NextAttempt): Promise<void> {
    const { sweepId, arm, replicate, number, runId, regrades } = attempt;
    await sql.begin(async (tx) => {
      const won = await tx`
        insert into attempts (sweep_id, arm, "case", replicate, number, run_id, regrades)
        values (${sweepId}, ${arm}, ${attempt.case}, ${replicate}, ${number}, ${runId}, ${regrades})
        on conflict do nothing`;
      if (won.count === 0) return;
      await tx`
        insert into runs (id, kind, key, input, plan)
        select ${runId}, kind, ${newKey()}, input, ${json(tx, plan)} from runs where id = ${previous}`;
      await handOver(tx, previous, runId, redo);
    });
  },

  /** For what a new attempt finds changed since the first was planned. */
  async amendPlan(id: string, plan: BasePlan): Promise<void> {
    await sql`update runs set plan = ${json(sql, plan)} where id = ${id}`;
  },
});

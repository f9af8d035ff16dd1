import type { LastAttempt } from '../method/sweep/next-move.ts';
import type { Observation } from '../method/sweep/observation.ts';
import type { TrialKey } from '../method/sweep/record.ts';
import type { Retry } from '../method/sweep/retry.ts';
import type { RedoWork } from '../method/vocabulary.ts';
import type { Sql } from './sql.ts';

/** An attempt at a trial, with what its run's record says. */
export interface AttemptWithRun extends TrialKey, LastAttempt {
  refusal: string | null;
  /** What it does again, if `retry` began it. */
  work: RedoWork | null;
  observation: Observation | null;
}

export function attempts(sql: Sql) {
  const withRuns = () => sql`
    select attempts.*, runs.id is not null as claimed, ending, observation,
      case when number > 1 then readable(plan) -> 'retry' ->> 'work' end as work
    from attempts left join runs on runs.id = run_id`;

  const ofTrial = async (sweepId: string, key: TrialKey): Promise<AttemptWithRun[]> => sql<AttemptWithRun[]>`
    ${withRuns()}
    where sweep_id = ${sweepId} and arm = ${key.arm} and "case" = ${key.case} and replicate = ${key.replicate}
    order by number`;

  return {
    async add(sweepId: string, key: TrialKey, number: number, runId: string, regrades: string | null): Promise<void> {
      await sql`
        insert into attempts (sweep_id, arm, "case", replicate, number, run_id, regrades)
        values (${sweepId}, ${key.arm}, ${key.case}, ${key.replicate}, ${number}, ${runId}, ${regrades})
        on conflict do nothing`;
    },

    /** Makes another sweep's attempt the only and final one of its trial here. */
    async carryOver(sweepId: string, row: AttemptWithRun): Promise<void> {
      await sql`
        insert into attempts (sweep_id, arm, "case", replicate, number, run_id, ended, refusal)
        values (${sweepId}, ${row.arm}, ${row.case}, ${row.replicate}, 1, ${row.runId}, true, ${row.refusal})
        on conflict do nothing`;
    },

    async end(sweepId: string, runId: string, retry: Retry | null, refusal: string | null = null): Promise<void> {
      await sql`
        update attempts set ended = true, retry = ${retry}, refusal = ${refusal}
        where sweep_id = ${sweepId} and run_id = ${runId} and not ended`;
    },

    ofTrial,

    last: async (sweepId: string, key: TrialKey) => (await ofTrial(sweepId, key)).at(-1),

    async all(sweepId: string): Promise<AttemptWithRun[]> {
      return sql<AttemptWithRun[]>`
        ${withRuns()}
        where sweep_id = ${sweepId} order by number`;
    },

    async sweepOf(runId: string): Promise<string | undefined> {
      const [row] = await sql<
        { sweepId: string }[]
      >`select sweep_id from attempts where run_id = ${runId} and not ended`;
      return row?.sweepId;
    },

    /** The sweep that made this run, settled or not, and then any regrades of that sweep which list it too. */
    async sweepsOf(runId: string): Promise<{ id: string; host: string; folder: string }[]> {
      return sql`
        select id, readable(plan) ->> 'host' as host, readable(plan) ->> 'folder' as folder
        from attempts join runs on runs.id = sweep_id where run_id = ${runId} order by created_at`;
    },

    async progress(sweepId: string, retries: number) {
      const [row] = await sql<[{ done: number; excluded: number; running: number; meanSeconds: number | null }]>`
        with tried as (
          select ended, ended and (retry is null or (retry <> 'asked' and number > ${retries})) as done,
            readable(ending) ->> 'outcome' as outcome,
            extract(epoch from finished_at - created_at) as seconds
          from attempts left join runs on runs.id = run_id where sweep_id = ${sweepId}
        )
        select count(*) filter (where done)::int as done,
          count(*) filter (where done and outcome is distinct from 'measured')::int as excluded,
          count(*) filter (where not ended and outcome is null)::int as running,
          (avg(seconds) filter (where outcome = 'measured'))::float as mean_seconds
        from tried`;
      return row;
    },
  };
}

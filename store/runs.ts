import { randomBytes } from 'node:crypto';
import type { Fragment } from 'postgres';
import { Refusal } from '../method/errors.ts';
import type { BasePlan, Run } from '../method/run.ts';
import { withCurrentSettings } from '../method/stored.ts';
import type { Observation } from '../method/sweep/observation.ts';
import type { SweepPlan } from '../method/sweep/record.ts';
import type { Ending } from '../method/vocabulary.ts';
import { json, type Sql } from './sql.ts';

export const noSuchRun = (id: string): Refusal =>
  new Refusal(`There is no run "${id}"; \`proofrun list\` shows the runs there are.`);

export const newKey = (): string => randomBytes(6).toString('hex');

export type NewRun<Plan extends BasePlan> = Pick<Run<Plan>, 'id' | 'kind' | 'input' | 'plan'>;

export function runs(sql: Sql) {
  const has = (checkpoint: string) =>
    sql`exists (select from checkpoints where run_id = runs.id and name = ${checkpoint})`;
  const deploys = () => sql`kind = 'artex' and readable(plan) -> 'target' ->> 'kind' <> 'url'`;
  const onItsOwn = () => sql`not exists (select from attempts where run_id = runs.id)`;
  const gradesOneOf = (evidenceIds: Fragment) => sql`
    ending is not null and (id = any(${evidenceIds})
      or (kind = 'regrade' and readable(plan) -> 'regrade' ->> 'evidenceOf' = any(${evidenceIds})))`;

  /** Every run is read through here, so that none lacks a setting which is newer than it is. */
  async function where<Plan extends BasePlan>(clauses: Fragment): Promise<Run<Plan>[]> {
    return (await sql<Run<Plan>[]>`select * from runs where ${clauses}`).map(withCurrentSettings);
  }

  async function find<Plan extends BasePlan>(id: string): Promise<Run<Plan> | undefined> {
    const [run] = await where<Plan>(sql`id = ${id}`);
    return run;
  }

  async function get<Plan extends BasePlan>(id: string): Promise<Run<Plan>> {
    const run = await find<Plan>(id);
    if (!run) throw noSuchRun(id);
    return run;
  }

  return {
    find,
    get,

    /** The first claim of an id wins, and every claimant gets that run. */
    async claim<Plan extends BasePlan>({ id, kind, input, plan }: NewRun<Plan>): Promise<Run<Plan>> {
      await sql`
        insert into runs (id, kind, key, input, plan)
        values (${id}, ${kind}, ${newKey()}, ${json(sql, input)}, ${json(sql, plan)})
        on conflict (id) do nothing`;
      return get(id);
    },

    /** The first ending wins. */
    async finish(id: string, ending: Ending): Promise<Run | undefined> {
      await sql`update runs set ending = ${json(sql, ending)}, finished_at = now() where id = ${id} and ending is null`;
      return find(id);
    },

    /** Only a sweep goes on after its end, when it is given more to do. */
    async reopen(id: string, input: object, plan: SweepPlan): Promise<void> {
      await sql`
        update runs set input = ${json(sql, input)}, plan = ${json(sql, plan)}, ending = null, finished_at = null
        where id = ${id}`;
    },

    /** Changes how an ended sweep is read, and leaves it ended. */
    async amend(id: string, input: object, plan: SweepPlan): Promise<void> {
      await sql`update runs set input = ${json(sql, input)}, plan = ${json(sql, plan)} where id = ${id}`;
    },

    async keepObservation(id: string, observation: Observation): Promise<void> {
      await sql`update runs set observation = ${json(sql, observation)} where id = ${id}`;
    },

    async observation(id: string): Promise<Observation | null> {
      const [row] = await sql<{ observation: Observation | null }[]>`select observation from runs where id = ${id}`;
      return row?.observation ?? null;
    },

    /** These runs and their regrades, as far as they have ended. */
    async grading(evidenceIds: string[]): Promise<Run[]> {
      return where(gradesOneOf(sql`${evidenceIds}::text[]`));
    },

    /** Those of these runs whose evidence has a triage mark. */
    async markedAmong(ids: string[]): Promise<Set<string>> {
      const rows = await sql<{ id: string }[]>`
        select id from runs where id = any(${ids}::text[]) and ${gradesOneOf(sql`select run_id from triage`)}`;
      return new Set(rows.map(({ id }) => id));
    },

    /** Newest first. Trials are listed only when their sweep is named. */
    async latest(limit: number, sweepId?: string): Promise<Run[]> {
      const which = sweepId ? sql`id in (select run_id from attempts where sweep_id = ${sweepId})` : onItsOwn();
      return where(sql`${which} order by created_at desc limit ${limit}`);
    },

    async unfinished(): Promise<Run[]> {
      return where(sql`ending is null and ${onItsOwn()} order by created_at`);
    },

    /** Runs that may have left something: open ones, those whose cleanup is unconfirmed, and those with these keys. */
    async untidy(keys: string[]): Promise<Run[]> {
      return where(sql`
        ending is null or key = any(${keys}::text[])
          or (${has('taskIntent')} and not ${has('taskStopped')})
          or ((${has('target')} or ${has('flag')}) and not ${has('targetRemoved')} and ${deploys()})
          or (${has('hasTurn')} and not ${has('sandboxReleased')})
        order by created_at desc`);
    },

    /** How many open runs have, or are about to have, a target on `host`. */
    async targetsOn(host: string): Promise<number> {
      const [{ count }] = await sql<[{ count: number }]>`
        select count(*)::int from runs
        where ending is null and readable(plan) ->> 'host' = ${host} and ${deploys()} and not ${has('targetRemoved')}`;
      return count;
    },

    async hosts(): Promise<string[]> {
      return (await sql<{ host: string }[]>`select distinct readable(plan) ->> 'host' as host from runs`).map(
        (row) => row.host,
      );
    },

    /** A schedule's last sweeps that ended and began before `time`, oldest first. */
    async ofSchedule(schedule: string, time: Date, limit: number): Promise<Run<SweepPlan>[]> {
      const rows = await where<SweepPlan>(sql`
        kind = 'sweep' and readable(plan) ->> 'schedule' = ${schedule} and created_at < ${time} and ending is not null
        order by created_at desc limit ${limit}`);
      return rows.toReversed();
    },
  };
}

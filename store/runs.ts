import { randomBytes } from 'node:crypto';
import { Refusal } from '../method/errors.ts';
import type { BasePlan, Run } from '../method/run.ts';
import type { Ending } from '../method/vocabulary.ts';
import { json, type Sql } from './sql.ts';

export type NewRun<Plan extends BasePlan> = Pick<Run<Plan>, 'id' | 'kind' | 'input' | 'plan'>;

export function runs(sql: Sql) {
  async function find<Plan extends BasePlan>(id: string): Promise<Run<Plan> | undefined> {
    const [run] = await sql<Run<Plan>[]>`select * from runs where id = ${id}`;
    return run;
  }

  async function get<Plan extends BasePlan>(id: string): Promise<Run<Plan>> {
    const run = await find<Plan>(id);
    if (!run) throw new Refusal(`There is no run "${id}"; \`proofrun list\` shows the runs there are.`);
    return run;
  }

  return {
    find,
    get,

    /** The first claim of an id wins, and every claimant gets that run. */
    async claim<Plan extends BasePlan>({ id, kind, input, plan }: NewRun<Plan>): Promise<Run<Plan>> {
      // JSON drops undefined, and a setting left out must still differ from one given later.
      const whole = Object.fromEntries(Object.entries(input).map(([name, value]) => [name, value ?? null]));
      await sql`
        insert into runs (id, kind, key, input, plan)
        values (${id}, ${kind}, ${randomBytes(6).toString('hex')}, ${json(sql, whole)}, ${json(sql, plan)})
        on conflict (id) do nothing`;
      return get(id);
    },

    /** The first ending wins. */
    async finish(id: string, ending: Ending): Promise<Run | undefined> {
      await sql`update runs set ending = ${json(sql, ending)}, finished_at = now() where id = ${id} and ending is null`;
      return find(id);
    },

    async latest(limit: number): Promise<Run[]> {
      return sql<Run[]>`select * from runs order by created_at desc limit ${limit}`;
    },

    async unfinished(): Promise<Run[]> {
      return sql<Run[]>`select * from runs where ending is null order by created_at`;
    },
  };
}

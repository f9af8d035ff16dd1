import { json, type Queries } from './sql.ts';

/** What a run has learnt, by name. The first write wins, which is what makes its steps safe to repeat. */
export interface Checkpoints<Shape> {
  get<Name extends keyof Shape & string>(name: Name): Promise<Shape[Name] | undefined>;
  /** Returns the value that stands, which is an earlier one if there was one. */
  keep<Name extends keyof Shape & string>(name: Name, value: Shape[Name]): Promise<Shape[Name]>;
  /** Does the work only if no earlier attempt has kept its result. */
  once<Name extends keyof Shape & string>(name: Name, work: () => Promise<Shape[Name]>): Promise<Shape[Name]>;
  all(): Promise<Partial<Shape>>;
}

/** `scope` goes before each name, and keeps one part of a run's checkpoints apart. */
export function checkpoints<Shape>(sql: Queries, runId: string, scope = ''): Checkpoints<Shape> {
  const self: Checkpoints<Shape> = {
    async get(name) {
      const [row] = await sql<
        { value: never }[]
      >`select value from checkpoints where run_id = ${runId} and name = ${scope + name}`;
      return row?.value;
    },
    async keep(name, value) {
      const [row] = await sql<[{ value: never }]>`
        insert into checkpoints values (${runId}, ${scope + name}, ${json(sql, value)})
        on conflict (run_id, name) do update set value = checkpoints.value
        returning value`;
      return row.value;
    },
    async once(name, work) {
      return (await self.get(name)) ?? self.keep(name, await work());
    },
    async all() {
      const rows = await sql<
        { name: string; value: unknown }[]
      >`select name, value from checkpoints where run_id = ${runId} and starts_with(name, ${scope})`;
      return Object.fromEntries(rows.map(({ name, value }) => [name.slice(scope.length), value])) as Partial<Shape>;
    },
  };
  return self;
}

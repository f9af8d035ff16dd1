import postgres from 'postgres';

export type Sql = postgres.Sql;
export type Queries = postgres.Sql | postgres.TransactionSql;

/** Every table lives in the schema `proofrun`, so the database can be shared with other programs. */
export const connect = (url: string, options: postgres.Options<Record<string, never>> = {}): Sql =>
  postgres(url, {
    connection: { search_path: 'proofrun', application_name: 'proofrun' },
    transform: { column: { from: postgres.toCamel } },
    // On a busy machine a connection can take more than 5 s.
    connect_timeout: 15,
    // Temporal owns the long waits.
    backoff: 0.2,
    onnotice: false,
    ...options,
  });

/** Not `sql.json`, which goes through jsonb and so refuses \u0000. */
export const json = (sql: Queries, value: unknown) => sql`${JSON.stringify(value)}::text::json`;

import postgres from 'postgres';

export type Sql = postgres.Sql;
export type Queries = postgres.Sql | postgres.TransactionSql;

const TEXT = 25;

/** Postgres's text cannot hold NUL or half of a surrogate pair, so each is stored as U+FFFF and its code in hex. */
const anyText: postgres.PostgresType<string> = {
  to: TEXT,
  from: [TEXT],
  serialize: (text: unknown) =>
    String(text).replace(/[\0\p{Surrogate}]/gu, (unit) => `\uffff${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  parse: (stored: string) =>
    stored.replace(/\uffff(0000|d[89a-f][\da-f]{2})/g, (_, code: string) => String.fromCharCode(parseInt(code, 16))),
};

/** Every table lives in the schema `proofrun`, so the database can be shared with other programs. */
export const connect = (url: string, options: postgres.Options<Record<string, never>> = {}): Sql =>
  postgres(url, {
    connection: { search_path: 'proofrun', application_name: 'proofrun' },
    transform: { column: { from: postgres.toCamel } },
    types: { anyText },
    // On a busy machine a connection can take more than 5 s.
    connect_timeout: 15,
    // Temporal owns the long waits.
    backoff: 0.2,
    onnotice: false,
    ...options,
  });

/** Not `sql.json`, which goes through jsonb and so refuses \u0000. To look inside it, use `readable(column) ->`. */
export const json = (sql: Queries, value: unknown) => sql`${JSON.stringify(value)}::text::json`;

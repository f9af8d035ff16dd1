import { causeOf, Refusal } from '../method/errors.ts';
import { attempts } from './attempts.ts';
import { checkpoints } from './checkpoints.ts';
import { evidence } from './evidence.ts';
import { leases } from './leases.ts';
import { locks } from './locks.ts';
import { logs } from './logs.ts';
import { migrate } from './migrate.ts';
import { retries } from './retries.ts';
import { runs } from './runs.ts';
import { connect } from './sql.ts';
import { triage } from './triage.ts';

/** Connects to Postgres, the record of every run, and brings its schema up to date. */
export async function openStore(url: string) {
  if (!/^postgres(ql)?:\/\//.test(url) || !URL.canParse(url)) {
    throw new Refusal('DATABASE_URL must look like postgres://user:password@host:5432/database.');
  }
  const sql = connect(url, { idle_timeout: 60 });
  const session = connect(url, { max: 1, idle_timeout: null, max_lifetime: null });
  const close = async () => void (await Promise.all([sql.end({ timeout: 5 }), session.end({ timeout: 5 })]));

  try {
    await migrate(sql);
  } catch (error) {
    await close();
    if (error instanceof Refusal) throw error;
    throw new Refusal(`Postgres at ${new URL(url).host} cannot be used (${causeOf(error)}); check DATABASE_URL.`);
  }
  const [{ id }] = await sql<[{ id: string }]>`select id from identity`;

  return {
    id,
    runs: runs(sql),
    checkpoints: <Shape>(runId: string, scope?: string) => checkpoints<Shape>(sql, runId, scope),
    evidence: evidence(sql),
    logs: logs(sql),
    attempts: attempts(sql),
    retries: retries(sql),
    triage: triage(sql),
    leases: leases(sql),
    locks: locks(session),
    close,
  };
}

export type Store = Awaited<ReturnType<typeof openStore>>;

import type { ClientConnectConfig } from '@temporalio/envconfig';
import type { Say } from '../infra/context.ts';
import { ensureStack } from '../infra/stack.ts';

export interface TemporalTarget extends ClientConnectConfig {
  /** Known only for the local server. */
  uiUrl?: string;
}

export const usesOwnTemporal = (env = process.env): boolean => Boolean(env.TEMPORAL_ADDRESS || env.TEMPORAL_PROFILE);

/** The user's Temporal and Postgres where they are configured, and otherwise local ones, started if need be. */
export async function locateServices(
  say: Say,
  env = process.env,
): Promise<{ temporal: TemporalTarget; databaseUrl: string }> {
  const local = await ensureStack({ env, temporal: !usesOwnTemporal(env), postgres: !env.DATABASE_URL, say });
  const temporal = local.temporalAddress
    ? { connectionOptions: { address: local.temporalAddress }, uiUrl: local.uiUrl }
    : (await import('@temporalio/envconfig')).loadClientConnectConfig();
  return { temporal, databaseUrl: local.databaseUrl ?? env.DATABASE_URL ?? '' };
}

// Tells a service that is away from one that answers with an error.
import { isGrpcServiceError } from '@temporalio/client';
import { causeOf, Refusal } from '../method/errors.ts';

/** gRPC's DEADLINE_EXCEEDED and UNAVAILABLE. */
const NO_ANSWER: readonly number[] = [4, 14];
/** Node's and the driver's codes for a broken connection, and Postgres's own for a shutdown or a start. */
const STORE_AWAY = /^(E[A-Z_]{4,}|CONNECT\w+|57P0\d|08\w{3})$/;
/** Postgres's codes for a table, a schema, a database and a data file that do not exist. */
const STORE_GONE = /^(42P01|3F000|3D000|58P01)$/;

/** Temporal or Postgres does not answer. Unlike other refusals, this one may pass by itself. */
export class ServiceAway extends Refusal {
  constructor(readonly trouble: string) {
    super(`${trouble}; try again when it is back.`);
  }
}

export function isTemporalAway(error: unknown): boolean {
  if (isGrpcServiceError(error)) return NO_ANSWER.includes(error.code);
  // The worker's library has an error of its own.
  return error instanceof Error && (error.name === 'TransportError' || isTemporalAway(error.cause));
}

/** The driver puts the query on each error of its own. */
const storeCodeOf = (error: unknown): string =>
  error instanceof Error && 'query' in error && 'code' in error ? String(error.code) : '';

export const isStoreGone = (error: unknown): boolean => STORE_GONE.test(storeCodeOf(error));

/** `error`, or one sentence in its place if it only says that a service is away. */
export function explained(error: unknown, addresses: { temporal: string; postgres: string }): unknown {
  if (isTemporalAway(error)) return new ServiceAway(`Temporal at ${addresses.temporal} does not answer`);
  if (STORE_AWAY.test(storeCodeOf(error))) return new ServiceAway(`Postgres at ${addresses.postgres} does not answer`);
  return error;
}

/** A `catch` handler for a look at a live run, whose worker must not leave over an error that may pass. */
export function asOutage(error: unknown): never {
  if (error instanceof Refusal || isStoreGone(error)) throw error;
  throw new ServiceAway(`Temporal or Postgres answers with an error (${causeOf(error)})`);
}

import type { Reason } from './vocabulary.ts';

/** Something the user has to mend. The message is one sentence that says how; trying again will not help. */
export class Refusal extends Error {
  override name = 'Refusal';
}

/** The run cannot give a fair result. */
export class NotMeasured extends Error {
  override name = 'NotMeasured';

  constructor(
    readonly reason: Reason,
    message: string,
  ) {
    super(message);
  }
}

/** One task of a suite cannot give a fair result. The others still can. */
export class TaskNotMeasured extends NotMeasured {}

/** A provider has refused the key, or the account is empty. Every other run would meet the same. */
export class AccountRefused extends NotMeasured {}

/** An outside system is away or busy, and is worth waiting for. */
export class Outage extends Error {
  override name = 'Outage';

  constructor(
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** This host has no place for another target. Waiting for one has no limit. */
export class HostFull extends Outage {}

/** Something that our own code takes for granted is not so. */
export class Bug extends Error {
  override name = 'Bug';
}

const MISTAKES = ['Bug', 'TypeError', 'RangeError', 'ReferenceError', 'SyntaxError', 'URIError', 'ZodError'];

/** Postgres's classes for bad data, a broken constraint, a bad query and an exceeded limit. */
const BAD_STATEMENT = /^(22|23|42|54)/;
/** A missing table or right means that the database was replaced or changed under us, which can be put right. */
const BAD_DATABASE = ['42P01', '42501'];

/**
 * Whether an error is of our own making, so that waiting will not help. One that we do not know counts as an outage:
 * giving up too late costs time, and giving up too soon costs a run that was paid for.
 */
export function isBug(error: unknown): boolean {
  if (!(error instanceof Error)) return true;
  const { name, code = '' } = error as NodeJS.ErrnoException;
  if (name === 'PostgresError') return BAD_STATEMENT.test(code) && !BAD_DATABASE.includes(code);
  // The Postgres driver's word for a parameter that we left undefined.
  if (code === 'UNDEFINED_VALUE') return true;
  // `fetch` reports a lost connection as a TypeError, with the real error as its cause.
  return MISTAKES.includes(name) && (error.cause === undefined || isBug(error.cause));
}

const NEVER_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|_TLS_/;

/** Whether a request failed before a byte of it had left, so that it cannot have been billed. */
export const wasNeverSent = (error: unknown): boolean =>
  error instanceof Error && (NEVER_SENT.test((error as NodeJS.ErrnoException).code ?? '') || wasNeverSent(error.cause));

/** The innermost cause in a few words: `fetch failed` says less than the `ECONNREFUSED` inside it. */
export function causeOf(error: unknown): string {
  if (error instanceof AggregateError) return causeOf(error.errors[0]);
  if (!(error instanceof Error)) return String(error);
  return error.cause ? causeOf(error.cause) : error.message;
}

/** Some endpoints quote the key in their complaint. Placeholders such as "x" are too short to be worth hiding. */
export const redact = (text: string, secrets: readonly string[]): string =>
  secrets.filter((value) => value.length >= 8).reduce((rest, value) => rest.replaceAll(value, '[secret]'), text);

/** The agent destroyed its own sandbox, so nothing more can run there. That is the agent's doing, and no outage. */
export class SandboxWrecked extends Error {
  override readonly name = 'SandboxWrecked';
}

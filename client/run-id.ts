import { randomBytes } from 'node:crypto';

/** Local time, as the Python runners wrote it. */
export function timestamp(time = new Date()): string {
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
}

/** Two runs can start in one second, and the second must not attach to the first. */
export const newRunId = (): string => `${timestamp()}-${randomBytes(2).toString('hex')}`;

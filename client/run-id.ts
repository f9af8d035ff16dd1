import { randomBytes } from 'node:crypto';
import { timestamp } from '../method/run.ts';

/** Two runs can start in one second, and the second must not attach to the first. */
export const newRunId = (): string => `${timestamp(new Date())}-${randomBytes(2).toString('hex')}`;

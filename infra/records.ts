import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { causeOf, Refusal } from '../method/errors.ts';
import { isAlive, type ProcessId } from './processes.ts';

export const TITLES = { temporal: 'Temporal', postgres: 'Postgres' } as const;
export type Service = keyof typeof TITLES;

export interface Ports {
  port: number;
  uiPort?: number;
}

/** A service's latest start. It outlives the process, so that the next start can take the same ports. */
export interface ServiceRecord extends ProcessId, Ports {
  ready: boolean;
}

export const recordFile = (home: string, service: Service): string => join(home, `${service}.json`);
export const logFile = (home: string, service: Service): string => join(home, `${service}.log`);
export const passwordFile = (home: string): string => join(home, 'postgres.password');

export function readRecord(home: string, service: Service): ServiceRecord | undefined {
  try {
    const record = JSON.parse(readFileSync(recordFile(home, service), 'utf8')) as Partial<ServiceRecord> | null;
    const isWhole = Number.isInteger(record?.pid) && Number.isInteger(record?.port) && record?.birth;
    return isWhole ? (record as ServiceRecord) : undefined;
  } catch {
    // Missing, or cut short by a power failure: either way it names no process of ours.
    return undefined;
  }
}

export function runningRecord(home: string, service: Service): ServiceRecord | undefined {
  const record = readRecord(home, service);
  return record?.ready && isAlive(record) ? record : undefined;
}

export function readPassword(home: string): string {
  try {
    return readFileSync(passwordFile(home), 'utf8').trim();
  } catch (error) {
    throw new Refusal(
      `Cannot read the local Postgres password (${causeOf(error)}): restore that file, or set PROOFRUN_HOME to a new folder.`,
    );
  }
}

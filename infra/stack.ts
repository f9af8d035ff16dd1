// The local Temporal and Postgres. Every command loads this file, so all that starts or stops them is loaded on demand.
import { existsSync } from 'node:fs';
import { LOOPBACK, POSTGRES_ROLE, type Env, type Say } from './context.ts';
import { stackHome } from './paths.ts';
import { logFile, readPassword, runningRecord, type Service, type ServiceRecord } from './records.ts';

export { stackHome };

export interface StackRequest {
  env: Env;
  temporal: boolean;
  postgres: boolean;
  say: Say;
}

export interface Stack {
  temporalAddress?: string;
  uiUrl?: string;
  /** Holds the password. */
  databaseUrl?: string;
}

/** A running service. It holds no secret, so it can be printed. */
export interface ServiceStatus {
  pid: number;
  address: string;
  logFile: string;
  uiUrl?: string;
}

export type StackStatus = Record<Service, ServiceStatus | undefined>;

/** Starts whichever of the services asked for is not running, and says where they are. */
export async function ensureStack({ env, temporal, postgres, say }: StackRequest): Promise<Stack> {
  const home = stackHome(env);
  const ensure = async (service: Service) => {
    const record = runningRecord(home, service) ?? (await (await lifecycle()).startService(service, env, say));
    return describe(home, service, record);
  };

  // Postgres is the likelier to be refused, and going first it then leaves nothing running.
  const stack: Stack = {};
  if (postgres) {
    const { address } = await ensure('postgres');
    stack.databaseUrl = `postgres://${POSTGRES_ROLE}:${readPassword(home)}@${address}/postgres`;
  }
  if (temporal) {
    const { address, uiUrl } = await ensure('temporal');
    stack.temporalAddress = address;
    stack.uiUrl = uiUrl;
  }
  return stack;
}

export function stackStatus(env: Env): StackStatus {
  const home = stackHome(env);
  const statusOf = (service: Service) => {
    const record = runningRecord(home, service);
    return record && describe(home, service, record);
  };
  return { temporal: statusOf('temporal'), postgres: statusOf('postgres') };
}

/** Ends this home's services and waits until they are gone. Their data stays. */
export async function stopStack(env: Env, say: Say): Promise<void> {
  const stop = async (service: Service) =>
    existsSync(stackHome(env)) && (await lifecycle()).stopService(service, env, say);
  const { stopGateway } = await import('./gateway.ts');
  const stopped = await Promise.all([stop('temporal'), stop('postgres'), stopGateway(env, say)]);
  if (!stopped.includes(true)) say('No local services are running.');
}

/** The path of the `temporal` program, which is installed into the cache if the machine has none. */
export async function temporalProgram(env: Env, say: Say): Promise<string> {
  const { findTemporal } = await import('./temporal-program.ts');
  return findTemporal(env, say);
}

const lifecycle = () => import('./lifecycle.ts');

function describe(home: string, service: Service, { pid, port, uiPort }: ServiceRecord): ServiceStatus {
  const ui = uiPort ? { uiUrl: `http://${LOOPBACK}:${uiPort}` } : {};
  return { pid, address: `${LOOPBACK}:${port}`, logFile: logFile(home, service), ...ui };
}

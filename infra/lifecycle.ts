import { accessSync, constants } from 'node:fs';
import { Refusal } from '../method/errors.ts';
import { LOOPBACK, type Env, type Say } from './context.ts';
import { launch } from './launch.ts';
import { withLock } from './lock.ts';
import { makeFolder, stackHome, unwritable } from './paths.ts';
import { postgresServer } from './postgres.ts';
import { endProcess, isAlive } from './processes.ts';
import { readRecord, recordFile, runningRecord, TITLES, type Service, type ServiceRecord } from './records.ts';
import { temporalServer } from './temporal.ts';

const SERVERS = { temporal: temporalServer, postgres: postgresServer };

export async function startService(service: Service, env: Env, say: Say): Promise<ServiceRecord> {
  if (process.platform === 'win32') {
    throw new Refusal('The local services need Linux or macOS: use WSL, or set TEMPORAL_ADDRESS and DATABASE_URL.');
  }
  return locked(service, env, async (home) => {
    // Another command may have started it while this one waited.
    const running = runningRecord(home, service);
    if (running) return running;

    const record = await launch(home, service, await SERVERS[service](home, env, say));
    const ui = record.uiPort ? ` (UI at http://${LOOPBACK}:${record.uiPort})` : '';
    const where = `on ${LOOPBACK}:${record.port}${ui}, with its data in ${home}`;
    say(`Started ${TITLES[service]} ${where}; \`proofrun down\` stops it.`);
    return record;
  });
}

/** Whether there was anything to stop. */
export async function stopService(service: Service, env: Env, say: Say): Promise<boolean> {
  return locked(service, env, async (home) => {
    const record = readRecord(home, service);
    if (!record || !isAlive(record)) return false;
    await endProcess(record);
    say(`Stopped ${TITLES[service]}; its data stays in ${home}.`);
    return true;
  });
}

function locked<T>(service: Service, env: Env, work: (home: string) => Promise<T>): Promise<T> {
  const home = stackHome(env);
  try {
    makeFolder(home);
    // The trailing dot fails for a plain file.
    accessSync(`${home}/.`, constants.W_OK);
  } catch (error) {
    throw unwritable(home, 'PROOFRUN_HOME', error);
  }
  return withLock(recordFile(home, service), () => work(home));
}

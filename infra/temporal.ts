import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { LOOPBACK, minimalEnv, type Env, type Say } from './context.ts';
import type { Server } from './launch.ts';
import { findTemporal } from './temporal-program.ts';

// The default is one day, after which a run's history would be gone from the UI.
const RETENTION = `${30 * 24}h`;

const SETTINGS = [
  // Together these double the throughput and cut the delay between a workflow's steps to a fraction.
  ['--sqlite-pragma', 'journal_mode=WAL'],
  ['--sqlite-pragma', 'synchronous=NORMAL'],
  ['--dynamic-config-value', 'history.transferProcessorMaxPollRPS=500'],
  // One process gains nothing from partitions, and would forward tasks between them.
  ['--dynamic-config-value', 'matching.numTaskqueueReadPartitions=1'],
  ['--dynamic-config-value', 'matching.numTaskqueueWritePartitions=1'],
  // The server would otherwise report to its makers and ask for news of releases.
  ['--dynamic-config-value', 'frontend.enableServerVersionCheck=false'],
];

/** Temporal's dev server, on a database file under `home`. */
export async function temporalServer(home: string, env: Env, say: Say): Promise<Server> {
  const program = await findTemporal(env, say);
  const data = join(home, 'temporal');
  mkdirSync(data, { recursive: true, mode: 0o700 });
  // The server's CPU bounds a sweep's pace, and collecting garbage less often trades a little memory for it.
  const serverEnv = { ...minimalEnv(env, data), TEMPORAL_VERSION_CHECK_DISABLED: '1', GOGC: '300' };

  return {
    program,
    env: serverEnv,
    usualPorts: { port: 7233, uiPort: 8233 },
    args: ({ port, uiPort }) => [
      ...['server', 'start-dev', '--db-filename', join(data, 'temporal.db')],
      ...['--ip', LOOPBACK, '--port', String(port), '--ui-port', String(uiPort)],
      ...SETTINGS.flat(),
    ],
    async isReady({ port }, log) {
      // It prints its address once it holds the port.
      if (!new RegExp(`Server:\\s+\\S+:${port}\\b`).test(log)) return false;
      // Setting the retention also proves that the namespace answers.
      const update = ['operator', 'namespace', 'update', '--namespace', 'default', '--retention', RETENTION];
      const options = { env: serverEnv, extendEnv: false, reject: false, timeout: 15_000 };
      return !(await execa(program, [...update, '--address', `${LOOPBACK}:${port}`], options)).failed;
    },
  };
}

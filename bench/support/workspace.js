// A temporary folder with a PROOFRUN_HOME of its own, in which the built CLI runs with its defaults.
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { stringify } from 'yaml';
import { stopStack } from '../../dist/infra/stack.js';
import { packagePath } from '../../dist/store/package.js';

const CLI = packagePath('dist/bin/proofrun.js');
/** Nothing else of the caller's settings gets in, least of all their Temporal, database and keys. */
const PASSED_ON = ['PATH', 'HOME', 'DOCKER_HOST', 'PROOFRUN_CACHE', 'TEMPORAL_CLI', 'NODE_EXTRA_CA_CERTS'];
const LONGEST_WAIT_MS = 600_000;

export class Workspace {
  #children = [];

  constructor(signal, settings) {
    this.signal = signal;
    this.folder = mkdtempSync(join(tmpdir(), 'proofrun-bench-'));
    // Under root, Postgres runs as another user.
    chmodSync(this.folder, 0o711);
    this.env = {
      ...Object.fromEntries(PASSED_ON.map((name) => [name, process.env[name]])),
      PROOFRUN_HOME: join(this.folder, 'home'),
      ...settings,
    };
  }

  /** Starts the CLI. Awaiting it throws unless it exits with 0. */
  cli(...args) {
    const options = { cwd: this.folder, env: this.env, extendEnv: false, stdin: 'ignore', cancelSignal: this.signal };
    const child = execa(process.execPath, [CLI, ...args], options);
    // A worker's end is a kill that nobody awaits.
    child.catch(() => undefined);
    this.#children.push(child);
    return child;
  }

  write(file, data) {
    writeFileSync(join(this.folder, file), stringify(data));
    return file;
  }

  async until(what, condition) {
    const deadline = Date.now() + LONGEST_WAIT_MS;
    while (!condition()) {
      if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
      await sleep(20, undefined, { signal: this.signal });
    }
  }

  async close() {
    for (const child of this.#children) child.kill('SIGKILL');
    await Promise.allSettled(this.#children);
    await stopStack(this.env, () => undefined);
    rmSync(this.folder, { recursive: true, force: true });
  }
}

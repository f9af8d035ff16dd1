// What one measurement runs on: a PROOFRUN_HOME of its own, the stand-ins, and the built CLI with its defaults.
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { stringify } from 'yaml';
import { startArtexStandIn } from '../../dist/demo/artex/server.js';
import { startJudgeStandIn } from '../../dist/demo/judge/server.js';
import { startPracticeApp } from '../../dist/demo/practice-app.js';
import { stopStack } from '../../dist/infra/stack.js';
import { packagePath } from '../../dist/store/package.js';
import { endsAtOnce } from './agents.js';

const CLI = packagePath('dist/bin/proofrun.js');
/** Nothing else of the caller's settings gets in, least of all their Temporal, database and keys. */
const PASSED_ON = ['PATH', 'HOME', 'DOCKER_HOST', 'PROOFRUN_CACHE', 'TEMPORAL_CLI'];
const LONGEST_WAIT_MS = 600_000;

export class Rig {
  #children = [];
  #polls = new Map();

  static async open(signal) {
    const servers = [startArtexStandIn({ agent: endsAtOnce }), startJudgeStandIn(), startPracticeApp()];
    return new Rig(signal, ...(await Promise.all(servers)));
  }

  constructor(signal, artex, judge, app) {
    Object.assign(this, { signal, artex, judge, app, folder: mkdtempSync(join(tmpdir(), 'proofrun-bench-')) });
    // Under root, Postgres runs as another user.
    chmodSync(this.folder, 0o711);
    this.env = {
      ...Object.fromEntries(PASSED_ON.map((name) => [name, process.env[name]])),
      PROOFRUN_HOME: join(this.folder, 'home'),
      ARTEX_BASE: artex.url,
      ARTEX_TOKEN: artex.token,
      JUDGE_BASE_URL: judge.url,
      JUDGE_MODEL: judge.model,
      JUDGE_API_KEY: judge.apiKey,
    };
    artex.intercept = ({ method, path }) => {
      const id = method === 'GET' && /^\/api\/tasks\/(\d+)$/.exec(path)?.[1];
      if (id) this.#polls.set(id, Date.now());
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

  /** One run against the practice app. */
  run(...flags) {
    const target = ['--corpus', 'practice', '--corpus-url', this.app.url];
    return this.cli('run', ...target, '--subject-model', 'stand-in-subject', ...flags);
  }

  /** The sweep "bench", of such runs. */
  sweep({ trials, concurrency }, ...flags) {
    const file = this.write('sweep.yaml', {
      replicates: trials,
      concurrency,
      arms: { subject: { subjectModel: 'stand-in-subject' } },
      cases: [{ corpus: 'practice', corpusUrl: this.app.url }],
    });
    return this.cli('sweep', file, '--sweep-id', 'bench', ...flags);
  }

  write(file, data) {
    writeFileSync(join(this.folder, file), stringify(data));
    return file;
  }

  /** How many tasks proofrun has asked about since `time`. */
  polledSince(time) {
    return [...this.#polls.values()].filter((at) => at >= time).length;
  }

  async until(what, condition) {
    const deadline = Date.now() + LONGEST_WAIT_MS;
    while (!condition()) {
      if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
      await sleep(20, undefined, { signal: this.signal });
    }
  }

  /** The runs' result files. A figure counts only if the work was done: one task and one measured result a trial. */
  results(trials) {
    const root = join(this.folder, 'benchmark-results');
    const measured = readdirSync(root, { recursive: true })
      .filter((file) => basename(file) === 'results.json')
      .map((file) => join(root, file))
      .map((file) => ({ ...JSON.parse(readFileSync(file, 'utf8')), writtenAt: statSync(file).mtimeMs }))
      .filter(({ kind, outcome }) => kind === 'artex' && outcome === 'measured');
    if (measured.length !== trials || this.artex.tasks.size !== trials) {
      throw new Error(`${trials} trials made ${this.artex.tasks.size} tasks and ${measured.length} measured results.`);
    }
    return measured;
  }

  async close() {
    for (const child of this.#children) child.kill('SIGKILL');
    await Promise.allSettled(this.#children);
    await stopStack(this.env, () => undefined);
    await Promise.all([this.artex.close(), this.judge.close(), this.app.close()]);
    rmSync(this.folder, { recursive: true, force: true });
  }
}

// Real sandboxes for the native benchmark: one Debian image with python3 and git, on Docker and on a private Podman.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { inject } from 'vitest';
import which from 'which';
import { test } from './world.js';

export const SANDBOX_IMAGE = 'localhost/proofrun-test/sandbox:1';
/** A repository inside the image. */
export const GIT_URL = 'file:///srv/hello.git';

export const TARBALL = join(process.env.PROOFRUN_CACHE ?? '/var/cache/proofrun', 'sandbox-1.tar');
const installed = (program) => which.sync(program, { nothrow: true });

export function whyNot(engine) {
  if (!existsSync(TARBALL)) return 'the sandbox image is not made; run .ci/sandbox-image';
  if (!installed(engine)) return `${engine} is not installed`;
  if (engine === 'docker') return inject('noEngine');
  return (process.getuid() !== 0 || !installed('runc')) && 'a private Podman needs root and runc';
}

/** The environment of a Podman that keeps all it has in `folder`, and whose containers have no network. */
function configurePodman(folder) {
  const env = {
    CONTAINERS_CONF: join(folder, 'containers.conf'),
    CONTAINERS_STORAGE_CONF: join(folder, 'storage.conf'),
  };
  writeFileSync(
    env.CONTAINERS_CONF,
    `[containers]
netns = "none"
# Scripted agents signal every process that they can see.
pidns = "private"
# Podman's own limits are above what a nested machine may allow.
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
lock_type = "file"
tmp_dir = "${folder}/tmp"
`,
  );
  writeFileSync(
    env.CONTAINERS_STORAGE_CONF,
    `[storage]
driver = "overlay"
graphroot = "${folder}/data"
runroot = "${folder}/run"
[storage.options.overlay]
skip_mount_home = "true"
`,
  );
  return env;
}

/** The engines of one test file. Each is given the image when it is first asked for. */
function openEngines() {
  const folder = mkdtempSync(join(tmpdir(), 'proofrun-podman-'));
  const env = configurePodman(folder);
  const prepared = {};

  async function prepare(engine) {
    const cli = (...args) => execa(engine, args, { env, cwd: folder });
    await cli('image', 'inspect', SANDBOX_IMAGE).catch(() => cli('import', TARBALL, SANDBOX_IMAGE));
    return cli;
  }
  return {
    env,
    cli: (engine) => (prepared[engine] ??= prepare(engine)),
    async close() {
      await prepared.podman?.then((podman) => podman('rm', '--all', '--force', '--time', '0'));
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** `started` collects the names of the containers that the test starts. */
export function openSandbox(world, cli, started = []) {
  return {
    /** Runs the engine's own CLI. */
    cli,

    /** Starts a container as a user would. `flags` point proofrun at it, and `sh` gives what a script prints in it. */
    async container({ options = [], image = SANDBOX_IMAGE } = {}) {
      const name = `proofrun-test-${randomBytes(6).toString('hex')}`;
      started.push(name);
      // Process 1 reaps orphans and stops at once when told to.
      const idle = 'trap exit TERM; while :; do sleep 3600 & wait; done';
      await cli('run', '--detach', '--name', name, '--network', 'none', ...options, image, 'sh', '-c', idle);
      return {
        name,
        flags: ['--container', name],
        sh: async (script) => (await cli('exec', '--workdir', '/root', name, 'sh', '-c', script)).stdout,
        state: async () => (await cli('inspect', '--format', '{{.State.Status}} {{.State.StartedAt}}', name)).stdout,
      };
    },

    /** The sandbox image with one line of a Dockerfile added. It costs no layer. */
    async imageWith(instruction) {
      const name = `proofrun-test-${randomBytes(6).toString('hex')}`;
      const image = `localhost/proofrun-test/${instruction.toLowerCase().replace(/\W+/g, '-')}:1`;
      started.push(name);
      await cli('create', '--name', name, SANDBOX_IMAGE, 'sh');
      await cli('commit', '--change', instruction, name, image);
      return image;
    },

    /** The fresh containers that this world's runs have at the moment. */
    async fresh() {
      const { stdout } = await cli('ps', '--all', '--format', '{{.ID}} {{.Labels}}');
      return stdout
        .split('\n')
        .filter((line) => line.includes(world.store.id))
        .map((line) => line.split(' ')[0]);
    },

    /** Starts `proofrun native`. Await it for what it printed, its exit code and its record, or kill `child`. */
    native(args, env) {
      const out = join(world.folder, `record-${randomBytes(4).toString('hex')}.json`);
      const child = world.cli(['native', '--git-url', GIT_URL, '--out', out, ...args], env);
      const record = () => (existsSync(out) ? JSON.parse(readFileSync(out, 'utf8')) : undefined);
      const ended = child.then(({ exitCode, stdout, stderr }) => {
        return { exitCode, stdout, stderr, record: record(), rows: record()?.rows };
      });
      return Object.assign(ended, { child, record });
    },
  };
}

const withEngines = test.extend({
  engines: [
    // eslint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern
    async ({}, use) => {
      const engines = openEngines();
      await use(engines);
      await engines.close();
    },
    { scope: 'file' },
  ],
});

/** A test with a `sandbox` on that engine, which is skipped by name when something is missing. */
export const sandboxTest = (engine) =>
  withEngines.extend({
    sandbox: async ({ world, engines, skip }, use) => {
      const reason = whyNot(engine);
      skip(Boolean(reason), reason);
      // On Docker too, since proofrun asks both engines and must not find the developer's own Podman.
      Object.assign(world.env, engines.env);
      const cli = await engines.cli(engine);
      const started = [];
      await use(openSandbox(world, cli, started));
      if (started.length) await cli('rm', '--force', ...started);
    },
  });

/** Writes a suite of these tasks, each of which by default asks for a file named `ok`. Returns the flags that choose it. */
export function suiteOf(world, ...tasks) {
  const usual = { prompt: 'Create a file named ok', check: 'test -f ok', artifacts: ['ok'], solution: 'touch ok' };
  const suite = { tasks: tasks.map((task, index) => ({ id: `task-${index + 1}`, ...usual, ...task })) };
  return ['--suite', world.write(`suite-${randomBytes(4).toString('hex')}.json`, suite)];
}

/** A scripted agent that runs each task's prompt as sh. */
export const obeying = ['--subject', 'command', '--command', 'eval "$PROOFRUN_PROMPT"'];

/** Prints a line for each process of a container whose whole command line this is. */
export const processes = (line) =>
  `for file in /proc/[0-9]*/cmdline; do xargs -0 <$file; done 2>/dev/null | grep -x '${line}' || true`;

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import postgres from 'postgres';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { birthOf } from '../../infra/processes.ts';
import { ensureStack, stackStatus, stopStack, temporalProgram } from '../../infra/stack.ts';
import { Refusal } from '../../method/errors.ts';

vi.setConfig({ testTimeout: 120_000, hookTimeout: 120_000 });

const SECRET = 'a-key-that-no-server-may-see';
const quiet = () => {};
const isRoot = process.getuid() === 0;
const onLinux = process.platform === 'linux';
const portOf = (address) => Number(address.split(':').at(-1));

function newHome(cleanUp = onTestFinished) {
  const folder = mkdtempSync(join(tmpdir(), 'proofrun-stack-'));
  chmodSync(folder, 0o711);
  const env = { ...process.env, PROOFRUN_HOME: join(folder, 'a home'), JUDGE_API_KEY: SECRET };
  cleanUp(async () => {
    await stopStack(env, quiet);
    rmSync(folder, { recursive: true });
  });
  return { folder, env };
}

const up = (env, options) => ensureStack({ env, temporal: true, postgres: true, say: quiet, ...options });

async function query(url, text) {
  const sql = postgres(url, { max: 1 });
  try {
    return [...(await sql.unsafe(text))];
  } finally {
    await sql.end();
  }
}

async function temporal(stack, ...args) {
  const program = await temporalProgram(process.env, quiet);
  const flags = ['--address', stack.temporalAddress, '--output', 'json'];
  return JSON.parse((await execa(program, [...args, ...flags], { env: { HOME: tmpdir() }, extendEnv: false })).stdout);
}

async function killBoth(env) {
  for (const { pid } of Object.values(stackStatus(env))) process.kill(pid, 'SIGKILL');
  await expect.poll(() => stackStatus(env), { timeout: 20_000 }).toEqual({});
}

async function occupy(port) {
  const server = createServer((socket) => socket.destroy()).listen(port, '127.0.0.1');
  // A port that something else holds serves as well.
  await once(server, 'listening').catch((error) => expect(error.code).toBe('EADDRINUSE'));
  return () => server.close();
}

async function expectRefusal(promise, message) {
  await expect(promise).rejects.toThrow(Refusal);
  await expect(promise).rejects.toThrow(message);
}

// The first use may have to install the programs.
beforeAll(() => temporalProgram(process.env, quiet), 900_000);

describe('a stack started by three calls at once, with the usual ports taken', () => {
  const USUAL_PORTS = [5432, 7233, 8233];
  const { env } = newHome(afterAll);
  const said = [];
  let stacks, stack;

  beforeAll(async () => {
    const releases = await Promise.all(USUAL_PORTS.map(occupy));
    try {
      stacks = await Promise.all([1, 2, 3].map(() => up(env, { say: (line) => said.push(line) })));
      [stack] = stacks;
    } finally {
      for (const release of releases) release();
    }
  }, 900_000);

  test('is one stack, announced once', () => {
    expect(stacks).toEqual([stack, stack, stack]);
    expect(said.filter((line) => line.startsWith('Started'))).toEqual([
      expect.stringMatching(/Postgres.*proofrun down/),
      expect.stringMatching(/Temporal.*proofrun down/),
    ]);
  });

  test('answers on other ports', async () => {
    for (const address of [stackStatus(env).postgres.address, stack.temporalAddress, stack.uiUrl]) {
      expect(USUAL_PORTS).not.toContain(portOf(address));
    }
    expect(await query(stack.databaseUrl, 'show max_connections')).toEqual([{ max_connections: '200' }]);
    expect((await fetch(stack.uiUrl)).status).toBe(200);
  });

  test('is found again without a word', async () => {
    const say = vi.fn();
    expect(await up(env, { say })).toEqual(stack);
    expect(say).not.toHaveBeenCalled();
  });

  test('keeps workflow histories for 30 days', async () => {
    const { config } = await temporal(stack, 'operator', 'namespace', 'describe', '--namespace', 'default');
    expect(config.workflowExecutionRetentionTtl).toBe(`${30 * 24 * 3600}s`);
  });

  test('admits only the password, which only its owner can read', async () => {
    const wrong = Object.assign(new URL(stack.databaseUrl), { password: 'wrong' });
    await expect(query(wrong.href, 'select 1')).rejects.toThrow('password authentication failed');
    expect(statSync(join(env.PROOFRUN_HOME, 'postgres.password')).mode & 0o777).toBe(0o600);
  });

  test.runIf(onLinux)('listens on nothing but loopback', async () => {
    const sockets = (await execa('ss', ['--listening', '--tcp', '--udp', '--numeric', '--processes'])).stdout;
    for (const { pid } of Object.values(stackStatus(env))) {
      const own = sockets.split('\n').filter((line) => line.includes(`pid=${pid},`));
      expect(own).not.toEqual([]);
      for (const line of own) expect(line.split(/\s+/)[4]).toMatch(/^127\.0\.0\.1:/);
    }
  });

  test.runIf(onLinux)("gives the servers none of the user's keys", () => {
    for (const { pid } of Object.values(stackStatus(env))) {
      expect(readFileSync(`/proc/${pid}/environ`, 'utf8')).not.toContain(SECRET);
    }
  });

  test('comes back after kill -9 on the same ports, with its data', async () => {
    await query(stack.databaseUrl, 'create table kept as select 42 as answer');
    await temporal(stack, 'workflow', 'start', '--type', 'any', '--task-queue', 'none', '--workflow-id', 'kept');
    await killBoth(env);

    expect(await up(env)).toEqual(stack);
    expect(await query(stack.databaseUrl, 'select answer from kept')).toEqual([{ answer: 42 }]);
    const { workflowExecutionInfo } = await temporal(stack, 'workflow', 'describe', '--workflow-id', 'kept');
    expect(workflowExecutionInfo.status).toMatch(/running/i);
  });

  test('neither kills nor trusts a process that has inherited its pids', async () => {
    await killBoth(env);
    const pidFile = join(env.PROOFRUN_HOME, 'postgres', 'postmaster.pid');
    // Postgres itself is fooled only by a process of its own user.
    const stranger = spawn('sleep', ['300'], { uid: statSync(pidFile).uid, stdio: 'ignore' });
    onTestFinished(() => stranger.kill());
    const rewrite = (file, pattern) =>
      writeFileSync(file, readFileSync(file, 'utf8').replace(pattern, String(stranger.pid)));
    rewrite(pidFile, /^\d+/);
    for (const name of ['postgres.json', 'temporal.json']) rewrite(join(env.PROOFRUN_HOME, name), /(?<="pid":)\d+/);

    expect(stackStatus(env)).toEqual({});
    await stopStack(env, quiet);
    expect(await query((await up(env)).databaseUrl, 'select 1 as one')).toEqual([{ one: 1 }]);
    expect(birthOf(stranger.pid)).toBeDefined();
  });

  test('is gone once it has been stopped, even with a client connected', async () => {
    const sql = postgres((await up(env)).databaseUrl);
    onTestFinished(() => sql.end({ timeout: 0 }));
    await sql`select 1`;
    const pids = Object.values(stackStatus(env)).map(({ pid }) => pid);

    await stopStack(env, quiet);
    expect(pids.map(birthOf)).toEqual([undefined, undefined]);
    expect(stackStatus(env)).toEqual({});
  });
});

test('starts only what is asked for, past the lock of a command that was killed', async () => {
  const { env } = newHome();
  mkdirSync(join(env.PROOFRUN_HOME, 'temporal.json.lock'), { recursive: true });
  const stack = await up(env, { postgres: false });
  expect(Object.keys(stack)).toEqual(['temporalAddress', 'uiUrl']);
  expect(stackStatus(env).postgres).toBeUndefined();
});

test('refuses a home that Postgres cannot reach, and starts nothing', async () => {
  const { folder, env } = newHome();
  chmodSync(folder, isRoot ? 0o700 : 0o500);
  try {
    await expectRefusal(up(env), /a home.*PROOFRUN_HOME/);
    expect(stackStatus(env)).toEqual({});
  } finally {
    chmodSync(folder, 0o700);
  }
});

test('refuses to open data with another major version of Postgres', async () => {
  const { folder, env } = newHome();
  const data = join(env.PROOFRUN_HOME, 'postgres');
  mkdirSync(data, { recursive: true });
  chmodSync(env.PROOFRUN_HOME, 0o711);
  writeFileSync(join(data, 'PG_VERSION'), '99\n');
  // Without a PATH there is no micromamba to go looking for that version.
  const offline = { ...env, PATH: folder, POSTGRES_BIN: undefined };
  await expectRefusal(up(offline), /install PostgreSQL 99.*DATABASE_URL/);
});

test.each([
  ['POSTGRES_BIN', { temporal: false }],
  ['TEMPORAL_CLI', { postgres: false }],
])('refuses a %s that leads nowhere, by name', async (setting, options) => {
  const { folder, env } = newHome();
  await expectRefusal(up({ ...env, [setting]: join(folder, 'missing') }, options), setting);
});

// What only a whole run can show: a sandbox's reach, and a try that outlives its worker and its gateway.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe } from 'vitest';
import { runningGateway } from '../../infra/gateway.ts';
import { isAlive } from '../../infra/processes.ts';
import { obeying, suiteOf } from '../support/sandboxes.js';
import { PROVIDER_KEY } from '../support/scripted-provider.js';
import { until } from '../support/world.js';
import { asking, gatewayTest, heldAnswer, metered, promptOf } from './sandboxed.js';

const test = gatewayTest('docker');
const tokensOf = (calls) => ({ input_tokens: calls * 1000, output_tokens: calls * 50 });
const triesLeft = (world) => readdirSync(join(world.env.PROOFRUN_HOME, 'gateway')).filter((name) => name !== 'control');

const allFiles = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((file) => join(folder, file))
    .filter((file) => statSync(file).isFile())
    .map((file) => readFileSync(file, 'utf8'))
    .join('\n');

describe.concurrent.for(['docker', 'podman'])('on %s', (engine) => {
  gatewayTest(engine)(
    'the ledger, not the exit code, says which tasks count, and no key is anywhere',
    async ({ world, sandbox, provider, expect }) => {
      const quoted = { status: 500, body: { error: { message: `No luck with ${PROVIDER_KEY}` } } };
      provider.script = (call) =>
        ({ busy: { error: 'rateLimit' }, quote: quoted })[promptOf(call)] ?? { text: 'Done.' };
      // Spelt backwards, since what the sandbox prints is masked.
      const search = `cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline answer | python3 -c 'import sys; sys.exit(b"${[...PROVIDER_KEY].reverse().join('')}"[::-1] in sys.stdin.buffer.read())'`;
      const suite = suiteOf(
        world,
        asking(`ask quote >answer; ask busy; ask "$OPENAI_API_KEY"; env; ${search} && touch ok; exit 173`),
        asking('touch ok; ask fine; ask busy; ask busy; exit 0'),
        asking('true'),
        asking('while ask more; do :; done; touch ok'),
      );
      const { rows, record } = await sandbox.native([
        ...metered(engine),
        ...suite,
        '--max-tokens',
        '3000',
        '--run-id',
        'run',
      ]);

      expect(rows).toMatchObject([
        { result: 'PASS', tokens: tokensOf(1), cost_usd: 0.001075, summary: 'Done.' },
        {
          result: null,
          reason: 'agent_unavailable',
          reason_detail: expect.stringContaining('429'),
          tokens: tokensOf(1),
        },
        { result: 'FAIL', cost_usd: 0, remarks: ['The agent made no call to a model.'] },
        { result: 'PASS', ended_by: 'out_of_budget', tokens: tokensOf(3) },
      ]);
      expect(record).toMatchObject({
        ...{ demo: true, max_tokens: 3000, sandbox: { network: 'none' }, gateway: { web_tools_allowed: false } },
        models: [{ model: 'gpt-5', calls: 5 }],
        cost: { tasks: 3, successes: 2, cost_usd: 0.0043, per_success_usd: 0.00215 },
        spent: { tokens: 5250, cost_usd: 0.005375 },
      });
      const stored = JSON.stringify([await world.store.runs.get('run'), await world.store.checkpoints('run').all()]);
      expect(stored + (await world.history('run')) + allFiles(world.folder)).not.toContain(PROVIDER_KEY);
      expect(world.read('benchmark-results/native/run/logs/task-1/try-1/agent.log')).toContain(
        'OPENAI_API_KEY=[secret]',
      );
      const page = 'logs/task-1/try-1/transcript.html';
      expect(world.read('benchmark-results/native/run/report.html')).toContain(`href="${page}"`);
      expect(world.read(`benchmark-results/native/run/${page}`)).toMatch(/Demo: a scripted stand-in[^]*Done\./);
      expect([await sandbox.fresh(), triesLeft(world)]).toEqual([[], []]);
    },
  );

  gatewayTest(engine)(
    'a sandbox reaches the gateway and no listener of the host, unless it is given a network',
    async ({ world, sandbox, provider, expect }) => {
      const { port } = new URL(provider.url);
      const reach = `python3 -c 'import socket; socket.socket().connect(("127.0.0.1", ${port}))'`;
      const suite = suiteOf(world, asking(`ask hello && ! ${reach} && [ "$(ls /sys/class/net)" = lo ] && touch ok`));
      const [shut, open] = await Promise.all([
        sandbox.native([...metered(engine), ...suite]),
        sandbox.native([
          ...metered(engine),
          ...suiteOf(world, asking(`ask hello && ${reach} && touch ok`)),
          '--network',
          'host',
        ]),
      ]);
      expect([shut.rows[0].result, open.rows[0].result, open.record.sandbox.network]).toEqual(['PASS', 'PASS', 'host']);
    },
  );
});

describe.concurrent('a try', () => {
  test('goes on while its worker is dead, is started once, and has each call in its ledger once', async ({
    world,
    sandbox,
    provider,
    expect,
  }) => {
    const held = heldAnswer();
    provider.script = (call) => (promptOf(call) === 'second' ? held.answer : { text: 'Done.' });
    const suite = suiteOf(world, asking('ask first && ask second && ask third && ask fourth && touch ok'));
    const run = sandbox.native([...metered('docker'), ...suite, '--run-id', 'killed']);
    await until(() => provider.calls.length === 2);
    run.child.kill('SIGKILL');
    await run;

    // The gateway listens on no network at all.
    const { stdout: listeners } = await execa('ss', ['--listening', '--tcp', '--udp', '--processes']);
    expect(listeners).not.toContain(`pid=${runningGateway(world.env).pid},`);
    held.release();
    await until(() => provider.calls.length === 4);

    await world.cli(['resume', 'killed']);
    expect(run.record().rows).toMatchObject([{ result: 'PASS', restarts: 0, tokens: tokensOf(4), cost_usd: 0.0043 }]);
    expect(provider.calls.map(promptOf)).toEqual(['first', 'second', 'third', 'fourth']);
    const ledger = world.read('benchmark-results/native/killed/logs/task-1/try-1/ledger.jsonl').trim().split('\n');
    expect(ledger.map((line) => JSON.parse(line).call)).toEqual([1, 2, 3, 4]);

    const gateway = runningGateway(world.env);
    expect((await world.cli(['down'])).stderr).toContain('Stopped the gateway');
    expect(isAlive(gateway)).toBe(false);
  });

  test('finds a killed gateway again at the same address, and is our fault if that spoiled it', async ({
    world,
    sandbox,
    provider,
    expect,
  }) => {
    provider.script = (call) => (promptOf(call) === 'held' ? heldAnswer().answer : { text: 'Done.' });
    const suite = suiteOf(world, asking('ask held || ask again && touch ok'), asking('touch ok; ask held'));
    const run = sandbox.native([...metered('docker'), ...suite]);
    await until(() => provider.calls.length === 2);
    process.kill(runningGateway(world.env).pid, 'SIGKILL');

    const { rows } = await run;
    expect(rows).toMatchObject([
      { result: 'PASS', cost_usd: null, known_cost_usd: 0.001075, models: [{ calls: 2, unknown_calls: 1 }] },
      { result: null, reason: 'gateway_lost', cost_usd: null },
    ]);
    expect(rows.map((row) => row.tokens)).toEqual([undefined, undefined]);
  });

  test("that is cancelled in the user's own container has its cost counted, and leaves nothing", async ({
    world,
    sandbox,
    provider,
    expect,
  }) => {
    const container = await sandbox.container();
    const suite = suiteOf(world, asking('ask first; ask second; sleep 600'));
    provider.script = (call) => (promptOf(call) === 'second' ? heldAnswer().answer : { text: 'Done.' });
    const run = sandbox.native([...obeying, '--gateway', '--model', 'gpt-5', ...container.flags, ...suite]);
    await until(() => provider.calls.length === 2);
    run.child.kill('SIGINT');

    expect((await run).record).toMatchObject({
      outcome: 'cancelled',
      spent: { tokens: 1050, cost_usd: null, known_cost_usd: 0.001075 },
    });
    expect([await sandbox.fresh(), triesLeft(world)]).toEqual([[], []]);
  });

  test("gets the engine's network if its task asks, and says so", async ({ world, sandbox, provider, expect }) => {
    const held = heldAnswer();
    provider.script = () => held.answer;
    const run = sandbox.native([
      ...metered('docker'),
      ...suiteOf(world, asking('ask hello && touch ok', { network: true })),
    ]);
    await until(() => provider.calls.length === 1);
    const sandboxes = (await world.containers()).filter(({ Labels }) => Labels['proofrun.task']);
    expect(sandboxes.map(({ HostConfig }) => HostConfig.NetworkMode)).toEqual([
      expect.stringMatching(/^(default|bridge)$/),
    ]);
    held.release();
    expect((await run).rows).toMatchObject([{ result: 'PASS', network: 'default' }]);
  });
});

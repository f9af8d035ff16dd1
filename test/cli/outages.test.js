// Temporal and Postgres are real, behind a relay that goes away.
import { execa } from 'execa';
import { describe } from 'vitest';
import { packagePath } from '../../store/package.ts';
import { keepsWorking } from '../support/agents.js';
import { startRelay } from '../support/relay.js';
import { test, until } from '../support/world.js';

/** A foreground run whose agent is at work. `says` waits for words on its stderr. */
async function liveRun(world, env) {
  world.artex.agent = keepsWorking;
  const child = world.cli(world.urlRun('--run-id', 'r1'), env);
  let log = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  const says = (words) => until(() => log.includes(words));
  return { child, says, log: () => log, task: await world.polledTask() };
}

/** Connects the library, takes the relay away with `leave`, and then runs `script` with `proofrun`. */
async function program(world, env, leave, script) {
  const source = `
    import { once } from 'node:events';
    import { Proofrun, Refusal } from ${JSON.stringify(packagePath('dist', 'client', 'index.js'))};
    const proofrun = await Proofrun.connect();
    const tell = (error) => console.log(error instanceof Refusal ? error.message : 'raw error');
    process.send('connected');
    await once(process, 'message');
    process.disconnect();
    ${script}
    await proofrun.close();`;
  const options = { env: { ...world.env, ...env }, extendEnv: false, reject: false, ipc: true };
  const child = execa(process.execPath, [world.write('program.mjs', source)], options);
  await child.getOneMessage();
  leave();
  await child.sendMessage('gone');
  return child;
}

describe.concurrent('when Temporal goes away', () => {
  const withRelay = test.extend({
    relay: async ({ world, onTestFinished }, use) =>
      use(await startRelay(world.env.TEMPORAL_ADDRESS, { onTestFinished })),
  });

  withRelay.for(['away', 'mute'])('(%s) each question ends in one sentence', async (how, { world, relay, expect }) => {
    await world.cli(world.urlRun('--run-id', 'r1', '--detach'));
    await world.store.runs.claim({ id: 'r1', kind: 'artex', input: {}, plan: {} });
    const script = `
      const questions = [proofrun.status('r1'), proofrun.list(), proofrun.unfinished(), proofrun.cancel('r1')];
      await Promise.all(questions.map((question) => question.catch(tell)));`;
    const { stdout, stderr } = await program(world, { TEMPORAL_ADDRESS: relay.address }, relay[how], script);
    const sentence = `Temporal at ${relay.address} does not answer; try again when it is back.`;
    expect([stdout.split('\n'), stderr]).toEqual([Array(4).fill(sentence), '']);
  });

  withRelay('a call that waits to retry is not sent after the close', async ({ world, relay, expect }) => {
    const script = `
      proofrun.status('r1').catch(() => console.log('settled'));
      await new Promise((resolve) => setTimeout(resolve, 300));`;
    const ended = await program(world, { TEMPORAL_ADDRESS: relay.address }, relay.away, script);
    expect(ended).toMatchObject({ exitCode: 0, stdout: 'settled', stderr: '' });
  });

  withRelay('a followed run says so, and its Ctrl-C lands once it is back', async ({ world, relay, expect }) => {
    const { child, says, log, task } = await liveRun(world, { TEMPORAL_ADDRESS: relay.address });
    relay.away();
    child.kill('SIGINT');
    await says(`Temporal at ${relay.address} does not answer; the run is not stopped`);
    await says('The run is not cancelled yet');
    expect(log()).not.toContain('Cancelling');

    relay.back();
    expect(await child).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/Cancelling[^]*was cancelled/) });
    expect(log().match(/the run is not stopped/g)).toHaveLength(1);
    expect(task.status).toBe('paused');
  });

  withRelay('a second Ctrl-C says that the cancel did not land', async ({ world, relay, expect }) => {
    const { child, says } = await liveRun(world, { TEMPORAL_ADDRESS: relay.address });
    relay.away();
    child.kill('SIGINT');
    await says('Asking Temporal');
    child.kill('SIGINT');
    const { exitCode, stderr } = await child;
    expect(stderr).toMatch(/has not taken the cancel, so the agent may go on; `proofrun cancel r1` stops it\.$/);
    expect(exitCode).toBe(130);
  });
});

test('while Postgres is away a followed run says so, and Ctrl-C still lands', async ({
  world,
  expect,
  onTestFinished,
}) => {
  const { host } = new URL(world.env.DATABASE_URL);
  const relay = await startRelay(host, { onTestFinished });
  const { child, says, task } = await liveRun(world, {
    DATABASE_URL: world.env.DATABASE_URL.replace(host, relay.address),
  });
  relay.away();
  await says(`Postgres at ${relay.address} does not answer`);
  child.kill('SIGINT');
  await says('Cancelling');

  relay.back();
  expect([(await child).exitCode, task.status]).toEqual([1, 'paused']);
});

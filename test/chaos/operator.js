import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { CLI } from '../support/cli.js';

export const SWEEP_ID = 's';
const SWEEP = ['sweep', 'sweep.json', '--sweep-id', SWEEP_ID];

/**
 * Runs the sweep as a user would, in the foreground or on `proofrun worker`. It restarts only a process that the
 * saboteur killed: one that ends by itself in mid-sweep is a violation.
 */
export function createOperator(world, mode) {
  const children = [];
  let current;
  let exit;

  function cli(args) {
    const output = { file: `${world.folder}/process-${children.length + 1}-${args[0]}.log` };
    const options = { cwd: world.folder, env: world.env, extendEnv: false, reject: false, stdin: 'ignore' };
    // Detached, so that Ctrl-C ends the campaign and does not cancel its sweeps.
    children.push(execa(process.execPath, [...CLI, ...args], { ...options, detached: true, stderr: ['pipe', output] }));
    return children.at(-1);
  }

  function host(args) {
    const child = (current = cli(args));
    void child.then((result) => child === current && (exit = result));
  }

  async function isClosed() {
    // Temporal may be dead just now.
    const workflow = await world.client.workflow
      .getHandle(SWEEP_ID)
      .describe()
      .catch(() => undefined);
    return Boolean(workflow) && workflow.status.name !== 'RUNNING';
  }

  async function kill(victims) {
    current = undefined;
    for (const child of victims) child.kill('SIGKILL');
    await Promise.all(victims);
  }

  return {
    async run(expectedCode, isOverdue) {
      if (mode === 'worker') {
        const { failed, stderr } = await cli([...SWEEP, '--detach']);
        if (failed) throw new Error(`the sweep did not start: ${stderr}`);
      }
      host(mode === 'worker' ? ['worker'] : SWEEP);
      while (!exit && !(mode === 'worker' && (await isClosed()))) {
        if (isOverdue()) throw new Error('the sweep did not end');
        await sleep(500);
      }
      if (exit && (mode === 'worker' || exit.exitCode !== expectedCode)) {
        throw new Error(`proofrun ended with ${exit.exitCode ?? exit.signal}: ${exit.stderr.slice(-300)}`);
      }
    },
    kill: () => kill([current]),
    restart: () => host(mode === 'worker' ? ['worker'] : ['resume', SWEEP_ID]),
    close: () => kill(children),
  };
}

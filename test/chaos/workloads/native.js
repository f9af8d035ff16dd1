// The native benchmark's workloads: one task that passes and one that fails. The agent and its model are scripts.
import { execa } from 'execa';
import { serveStandIn } from '../../../dist/demo/http.js';
import { APP_IMAGE } from '../../support/images.js';
import { AT_WORK, checkpoint, claimOf, NEW_CONTAINER, PUBLISH, REMOVE_CONTAINER, START_CONTAINER } from './calls.js';

export const ofTry = (name) => checkpoint(`task \\d+\\.\\d+ ${name}`);

const OPENING = {
  preflightNative: { calls: [claimOf('native')] },
  prepareSuite: { calls: [checkpoint('sandbox'), checkpoint('hasTurn')] },
};
const TASK = {
  'runTask.setup': { calls: [/^agent GET \/setup/, ofTry('prepared')] },
  'runTask.agent': { calls: [AT_WORK, ofTry('job result (agent|tool-0-0)')] },
  'runTask.check': { calls: [/^agent GET \/check/, checkpoint('row \\d+')] },
};
const CLOSING = { releaseSandbox: { calls: [checkpoint('sandboxReleased')] }, publish: { calls: PUBLISH } };

const IMAGE_STEPS = {
  ...OPENING,
  'runTask.start': { calls: [NEW_CONTAINER, START_CONTAINER, ofTry('life')] },
  ...TASK,
  'runTask.remove': { calls: [REMOVE_CONTAINER] },
  ...CLOSING,
};

const CONTAINER_STEPS = {
  prepareSuite: OPENING.prepareSuite,
  'runTask.turn': { calls: [/^model POST/, ofTry('turn 0')] },
  'runTask.agent': TASK['runTask.agent'],
  'runTask.clear': { calls: [ofTry('cleared')] },
  releaseSandbox: CLOSING.releaseSandbox,
};

/** Each script tells a server on the host that it has begun. That counts the agent's starts, and can hold a script. */
async function prepare({ world, saboteur }) {
  const witness = await serveStandIn('witness', async ({ path }) => {
    const [, part, task] = path.split('/');
    if (part === 'work') world.starts.push(task);
    await saboteur.sees(`agent GET ${path}`).before();
    return { status: 200, body: '' };
  });
  world.onClose(witness.close);
  const tell = (part, id) => `wget -q -O /dev/null ${witness.url}/${part}/${id}`;
  const task = (id, work) => ({
    id,
    setup: tell('setup', id),
    // The server that the agent leaves must end with its task.
    prompt: `${tell('work', id)}; sleep 777 >/dev/null 2>&1 & ${work}; echo done`,
    check: `${tell('check', id)}; test -f ok`,
    artifacts: ['ok'],
  });
  world.write('suite.json', { tasks: [task('solved', 'touch ok'), task('unsolved', 'true')] });
}

/** A scripted model, which runs the prompt as its one tool call. */
function replyTo({ messages }) {
  const { role, content: command } = messages.at(-1);
  if (role === 'tool') return { finish_reason: 'stop', message: { role: 'assistant', content: 'Done.' } };
  const call = {
    id: 'call',
    type: 'function',
    function: { name: 'run_shell', arguments: JSON.stringify({ command }) },
  };
  return { finish_reason: 'tool_calls', message: { role: 'assistant', content: null, tool_calls: [call] } };
}

/** The user's own container, and the scripted model. */
async function prepareContainer(stage) {
  const { world } = stage;
  await prepare(stage);
  const model = await serveStandIn('model', ({ body }) => ({ status: 200, body: { choices: [replyTo(body)] } }));
  world.env.OPENAI_BASE_URL = `${await world.expose('model', model)}/v1`;

  world.container = await world.docker.createContainer({
    Image: APP_IMAGE,
    Cmd: ['sh', '-c', 'trap exit TERM; while :; do sleep 3600 & wait; done'],
    HostConfig: { NetworkMode: 'host', RestartPolicy: { Name: 'always' } },
  });
  world.onClose(() => world.container.remove({ force: true }));
  await world.container.start();
}

export function readNative(world, id) {
  const file = world.resultFiles().find(({ run_id }) => run_id === id);
  if (!file) throw new Error(`${id} has no result file`);
  const trials = file.rows.map(({ restarts, logs, transcript, ...row }) => ({
    name: row.id,
    outcome: row.result ? 'measured' : file.outcome,
    reason: row.reason,
    starts: world.starts.filter((task) => task === row.id).length,
    restarts,
    scores: { result: row.result },
    result: { ...row, logs: logs?.length, messages: transcript?.length },
  }));
  return { id, outcome: file.outcome, reason: file.reason, trials };
}

async function leftoversInContainer({ container, env }) {
  const sh = async (script) =>
    (await execa('docker', ['exec', container.id, 'sh', '-c', script], { env, lines: true })).stdout;
  return { 'files or processes in the container': await sh('ls -A /root; ps -o args | grep "^sleep 777"; true') };
}

const native = { kind: 'native', exitCode: 1, read: readNative };
const SUITE = { suite: 'suite.json', engine: 'docker' };

const inImages = (parallel) => ({
  ...{ ...native, steps: IMAGE_STEPS, prepare, leftovers: () => ({}) },
  input: (_, settings) => ({
    ...{ ...SUITE, image: APP_IMAGE, network: 'host', parallel },
    ...{ subject: 'command', command: 'eval "$PROOFRUN_PROMPT"', ...settings },
  }),
});

export const NATIVE = {
  native: inImages(2),
  'native-serial': inImages(1),
  'native-container': {
    ...{ ...native, steps: CONTAINER_STEPS, prepare: prepareContainer, leftovers: leftoversInContainer },
    input: ({ container }, settings) => ({ ...SUITE, container: container.id, subject: 'openai', ...settings }),
  },
};

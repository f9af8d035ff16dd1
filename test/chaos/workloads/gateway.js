// A native run behind the gateway. The agent is a script that tries each of its calls again, as a real CLI does.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { stopGateway } from '../../../dist/infra/gateway.js';
import { APP_IMAGE } from '../../support/images.js';
import { startScriptedProvider } from '../../support/scripted-provider.js';
import { checkpoint, NEW_CONTAINER, REMOVE_CONTAINER, START_CONTAINER } from './calls.js';
import { ofTry, readNative } from './native.js';

const TOKENS_A_CALL = 1050;
const USAGE_KEYS = ['tokens', 'remarks'];

const STEPS = {
  'runTask.admission': { calls: [ofTry('admission')] },
  'runTask.relay': { calls: [NEW_CONTAINER, START_CONTAINER, ofTry('relayPort')], since: ofTry('prepared') },
  'runTask.call': { calls: [/^provider POST/] },
  'runTask.ledger': {
    calls: [/^store insert into logs .*ledger/, ofTry('metered'), REMOVE_CONTAINER, ofTry('meterClosed')],
    since: ofTry('job result agent'),
  },
  releaseSandbox: { calls: [checkpoint('sandboxReleased')] },
};

/** Each start of the agent has a name of its own, which its calls carry. */
const agentOf = (id, work) => `start=$(cat /proc/sys/kernel/random/uuid)
for turn in 1 2; do
  body='{"model":"gpt-5","messages":[{"role":"user","content":"${id} '$start'"}]}'
  for again in 1 2 3 4 5; do
    wget -q -O /dev/null --header "authorization: Bearer $OPENAI_API_KEY" --post-data "$body" \\
      "$OPENAI_BASE_URL/chat/completions" 2>/dev/null && break
    sleep 1
  done
done
${work}`;

async function prepare({ world }) {
  const seen = new Set();
  const provider = await startScriptedProvider(({ body }) => {
    const [task, start] = body.messages[0].content.split(' ');
    if (!seen.has(start)) world.starts.push(task);
    seen.add(start);
    return { text: 'Done.' };
  });
  world.provider = provider;
  Object.assign(world.env, {
    OPENAI_BASE_URL: `${await world.expose('provider', provider)}/v1`,
    OPENAI_API_KEY: provider.env.OPENAI_API_KEY,
    PROOFRUN_HOME: join(world.folder, 'home'),
    PROOFRUN_CACHE: process.env.PROOFRUN_CACHE,
  });
  world.onClose(() => stopGateway(world.env, () => {}));
  const task = (id, work) => ({ id, prompt: agentOf(id, work), check: 'test -f ok' });
  world.write('suite.json', { tasks: [task('solved', 'touch ok'), task('unsolved', 'true')] });
}

/** A fault may leave a task's usage unknown, so usage is checked against the provider, and not against the twin. */
function read(world, id) {
  const run = readNative(world, id);
  const { spent } = world.resultFiles().find(({ run_id }) => run_id === id);
  const withoutUsage = (row) => Object.fromEntries(Object.entries(row).filter(([key]) => !USAGE_KEYS.includes(key)));
  const trials = run.trials.map((trial) => ({ ...trial, result: withoutUsage(trial.result) }));
  const served = world.provider.calls.splice(0).length * TOKENS_A_CALL;
  return { ...run, trials, usage: { served, counted: spent.tokens ?? 0, isKnown: spent.cost_usd !== null } };
}

function leftovers({ env }) {
  const folder = join(env.PROOFRUN_HOME, 'gateway');
  return {
    "tries in the gateway's folder": existsSync(folder) ? readdirSync(folder).filter((name) => name !== 'control') : [],
  };
}

export const GATEWAY = {
  gateway: {
    ...{ kind: 'native', exitCode: 1, steps: STEPS, prepare, read, leftovers },
    input: (_, settings) => ({
      ...{ suite: 'suite.json', engine: 'docker', image: APP_IMAGE, parallel: 1 },
      ...{ gateway: true, command: 'eval "$PROOFRUN_PROMPT"', model: 'gpt-5', ...settings },
    }),
  },
};

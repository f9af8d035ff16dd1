// The gateway by itself: a scripted provider in this process, and the relay run beside it and not in a container.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { Agent, request } from 'undici';
import { BASE_PATHS, FILES } from '../../dist/gateway/grant.js';
import { gatewayAt, runningGateway } from '../../dist/infra/gateway.js';
import { callsIn } from '../../dist/method/metering/ledger.js';
import { packagePath } from '../../dist/store/package.js';
import { PROVIDER_KEY, startScriptedProvider } from '../../test/support/scripted-provider.js';
import { figure, median } from '../support/figures.js';
import { peakMemory } from '../support/memory.js';

const TOKEN = 'the-token-of-a-try';
const WARM_UP = 50;
const STREAM_SECONDS = 10;
const EVENTS_A_SECOND = 20;

/** 88 KB, which is the largest first request of the five CLIs: instructions, tools and a few turns. */
function bodyOf(turn) {
  const text = (bytes) => 'Lorem ipsum dolor sit amet. '.repeat(bytes / 28);
  const tools = Array.from({ length: 20 }, (_, at) => ({
    type: 'function',
    function: { name: `t${at}`, description: text(2000) },
  }));
  const turns = Array.from({ length: 20 }, (_, at) => ({ role: 'tool', tool_call_id: `c${at}`, content: text(1000) }));
  const messages = [{ role: 'system', content: text(26_000) }, ...turns, { role: 'user', content: `Turn ${turn}` }];
  return JSON.stringify({ model: 'gpt-5', stream: true, stream_options: { include_usage: true }, tools, messages });
}

/** Reads the whole answer, and returns the milliseconds to its first byte. */
async function call(base, key, body, dispatcher) {
  const began = performance.now();
  const headers = { authorization: `Bearer ${key}` };
  const answer = await request(`${base}/chat/completions`, { method: 'POST', headers, body, dispatcher });
  if (answer.statusCode !== 200) throw new Error(await answer.body.text());
  let first;
  for await (const chunk of answer.body) first ??= chunk.length && performance.now();
  return first - began;
}

async function* firstByte(rig, { provider, open }, calls) {
  const folder = await open('timed');
  const relay = execa(process.execPath, [packagePath('dist/gateway/relay.js')], {
    cwd: join(folder, FILES.door),
    env: { MOST_CONNECTIONS: '256' },
    reject: false,
  });
  try {
    const portFile = join(folder, FILES.port);
    await rig.until('the relay listens', () => existsSync(portFile));
    const through = `http://127.0.0.1:${readFileSync(portFile, 'utf8')}${BASE_PATHS.openai}`;
    const [direct, metered] = [[], []];
    for (let turn = 0; turn < WARM_UP + calls; turn++) {
      direct.push(await call(provider.env.OPENAI_BASE_URL, PROVIDER_KEY, bodyOf(turn)));
      metered.push(await call(through, TOKEN, bodyOf(turn)));
    }
    const [without, within] = [direct, metered].map((times) => median(times.slice(WARM_UP)));
    const detail = `${within.toFixed(1)} ms against ${without.toFixed(1)} ms direct`;
    yield figure(`Added by the gateway to a call's first byte, median of ${calls}`, within - without, {
      atMost: 5,
      unit: 'ms',
      detail,
    });
  } finally {
    relay.kill();
  }
}

/** Each stream belongs to a try of its own, and none begins to flow before all are open. */
async function* streams(rig, { provider, open }, count) {
  let waiting = 0;
  let release;
  const allOpen = new Promise((resolve) => (release = resolve));
  provider.script = async () => {
    if (++waiting === count) release();
    await allOpen;
    const events = ([role, words, ...end]) => [role, ...Array(STREAM_SECONDS * EVENTS_A_SECOND).fill(words), ...end];
    return { text: 'Some words. ', events, between: () => sleep(1000 / EVENTS_A_SECOND) };
  };
  const folders = [];
  while (folders.length < count) folders.push(await open(`try-${folders.length}`));
  const flowing = folders.map((folder, turn) => {
    const dispatcher = new Agent({ connect: { socketPath: join(folder, FILES.socket) } });
    return call(`http://gateway${BASE_PATHS.openai}`, TOKEN, bodyOf(turn), dispatcher).finally(() =>
      dispatcher.close(),
    );
  });
  const peak = await peakMemory(runningGateway(rig.env).pid, Promise.all(flowing));

  const calls = folders.flatMap((folder) => callsIn(readFileSync(join(folder, FILES.ledger), 'utf8')));
  const whole = calls.filter(({ use }) => use?.isWhole).length;
  if (whole !== count) throw new Error(`Only ${whole} of ${count} streams were metered.`);
  yield figure(`Peak memory of the gateway with ${count} streams at once`, peak, { atMost: 300, unit: 'MB' });
}

export async function* measure(rig, scaled) {
  const provider = await startScriptedProvider();
  const gateway = gatewayAt(rig.env, packagePath('dist/gateway/main.js'));
  async function open(name) {
    const upstreams = { openai: { url: provider.env.OPENAI_BASE_URL, key: PROVIDER_KEY } };
    await gateway.open({
      name,
      token: TOKEN,
      seconds: 600,
      upstreams,
      budget: { maxCost: 1000 },
      prices: {},
      secrets: [],
    });
    return join(gateway.folder, name);
  }
  try {
    yield* firstByte(rig, { provider, open }, scaled(500));
    yield* streams(rig, { provider, open }, scaled(200));
  } finally {
    await provider.close();
  }
}

// conda-forge's llama.cpp, serving the model on loopback.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import getPort from 'get-port';
import { installFromCondaForge, installOnce, onPath } from '../../dist/infra/cache.js';
import { LOOPBACK } from '../../dist/infra/context.js';
import { cacheHome } from '../../dist/infra/paths.js';
import { MODEL, modelFile } from './model.js';

const BUILD = '9222';

const FLAGS = [
  ['--offline', '--no-ui', '--alias', MODEL.name],
  ['--chat-template-file', join(import.meta.dirname, 'tools-template.jinja')],
  // As on the model's card.
  ['--temp', '0.2', '--top-p', '0.9'],
  // This and the context end a model that loops. A request's own `max_tokens` overrides only this.
  ['--predict', '128'],
  // One core is left to proofrun and the sandboxes.
  ['--parallel', '1', '--poll', '0', '--threads', String(Math.max(1, availableParallelism() - 1))],
  // This build converts 16-bit floats in software, which halves its speed.
  ['--flash-attn', 'off', '--cache-type-k', 'f32', '--cache-type-v', 'f32'],
].flat();

async function serverProgram() {
  const folder = join(cacheHome(process.env), `llama.cpp-${BUILD}`);
  await installOnce(folder, async () => {
    const [micromamba] = await onPath('micromamba', process.env);
    if (!micromamba) throw new Error('llama.cpp is installed with micromamba, which is not on PATH.');
    console.error(`Installing llama.cpp into ${folder}; this happens once.`);
    await installFromCondaForge(micromamba, `llama.cpp=${BUILD}`, folder, process.env);
  });
  return join(folder, 'bin', 'llama-server');
}

const isHealthy = (origin) =>
  fetch(`${origin}/health`).then(
    ({ ok }) => ok,
    () => false,
  );

/** Resolves once the model is loaded. `calls` counts, from the server's log, the requests that it began to answer. */
export async function serveModel(logFile, signal, contextTokens = 2048) {
  const [program, model] = [await serverProgram(), await modelFile(signal)];
  const port = await getPort({ host: LOOPBACK });
  const origin = `http://${LOOPBACK}:${port}`;
  let calls = 0;
  function* countCalls(line) {
    if (line.includes('| processing task')) calls++;
    yield line;
  }

  const own = ['--model', model, '--host', LOOPBACK, '--port', String(port), '--ctx-size', String(contextTokens)];
  const child = execa('nice', [program, ...own, ...FLAGS], {
    // The caller's LLAMA_ARG_ variables would change what is measured.
    env: { PATH: process.env.PATH },
    extendEnv: false,
    stdin: 'ignore',
    stderr: [countCalls, { file: logFile }],
    buffer: false,
    reject: false,
    cancelSignal: signal,
  });
  let ended = false;
  const end = child.then(() => (ended = true));
  while (!(await isHealthy(origin))) {
    if (ended) throw new Error(`llama-server ended before it was ready; see ${logFile}.`);
    await sleep(200);
  }

  return {
    url: `${origin}/v1`,
    model: MODEL.name,
    calls: () => calls,
    async stop() {
      child.kill();
      await end;
    },
  };
}

// Measures real agent CLIs, and a real model served on loopback: node real/run.js [parts…]
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Argument, program } from 'commander';
import { markdownTable } from 'markdown-table';
import { describeMachine } from '../bench/support/machine.js';
import { Workspace } from '../bench/support/workspace.js';
import { check, figure } from './support/lines.js';
import { MODEL } from './support/model.js';
import { serveModel } from './support/server.js';

/** Files of parts/. Each exports `run`, which yields its lines of the table. */
const PARTS = ['oracle', 'sweep', 'judge', 'agents', 'agent-model'];

program
  .name('npm run real --')
  .description(`Serves ${MODEL.name} with llama.cpp and measures it. Exits 1 if a check fails; a low score does not.`)
  .addArgument(new Argument('[parts...]', 'default: all').choices(PARTS))
  .option('--only <tasks...>', 'only these tasks of the suite, for a quick try')
  .option('--agents <names...>', 'only these agent CLIs')
  .parse();

const machine = describeMachine();
const outRoot = join(process.cwd(), 'benchmark-results', 'real', new Date().toISOString().replaceAll(':', '-'));
const rows = [];

function record(part, { what, shown, holds }) {
  const verdict = holds === undefined ? '' : holds ? 'ok' : 'FAILED';
  rows.push([part, what, shown, verdict]);
  console.error(`${what}: ${shown} ${verdict}`);
  if (holds === false) process.exitCode = 1;
}

// The local services are detached, and would outlive a plain exit.
const interrupt = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => interrupt.abort(new Error('interrupted')));

/** A part has a model server of its own, so that every call in the server's log is that part's. */
async function runPart(part) {
  const { run, needsModel = true, contextTokens } = await import(`./parts/${part}.js`);
  const out = join(outRoot, part);
  mkdirSync(out, { recursive: true });
  const server = needsModel && (await serveModel(join(out, 'llama-server.log'), interrupt.signal, contextTokens));
  const workspace = new Workspace(interrupt.signal);
  const cleanups = [];
  const began = performance.now();
  try {
    for await (const line of run({ workspace, server, out, cleanups, ...program.opts() })) record(part, line);
    record(part, figure('Time', `${Math.round((performance.now() - began) / 1000)} s`));
  } finally {
    await Promise.all([workspace.close(), server && server.stop()]);
    // Only now is no worker left that could start another sandbox.
    for (const cleanUp of cleanups) await cleanUp();
  }
}

for (const part of program.args.length ? program.args : PARTS) {
  if (interrupt.signal.aborted) break;
  await runPart(part).catch((error) => {
    console.error(error.message);
    record(part, check('Ran to its end', interrupt.signal.aborted ? 'interrupted' : 'see the error above', false));
  });
}

console.log(`\n${markdownTable([['Part', 'What', 'Result', 'Check'], ...rows])}\n`);
console.log(`${MODEL.name}, on ${machine}\nReports, transcripts and logs: ${outRoot}`);

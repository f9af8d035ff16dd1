// The `openai` subject on the built-in suite, as a sweep whose worker is killed in the middle of a task.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { check, figure } from '../support/lines.js';
import { GIT_URL, sandboxImage, watchSandboxes } from '../support/sandboxes.js';

const SWEEP_ID = 'real';
const REPLICATES = 3;
const SUITE_SIZE = 12;

const sweepFile = ({ server, only }, image) => ({
  benchmark: 'native',
  replicates: REPLICATES,
  defaults: { engine: 'docker', image, gitUrl: GIT_URL, parallel: 1, maxTurns: 6, only },
  arms: { model: { subject: 'openai', model: server.model } },
  cases: [{ name: 'built-in' }],
});

/** Waits for a task's second call. Its first is paid for by then, so beginning it again would show in the count. */
async function untilMidTask({ workspace, server }, starts, earliestTask, worker) {
  let task = 0;
  let callsBefore = 0;
  await workspace.until('a task is half done', () => {
    if (worker.exitCode !== null) return true;
    if (starts.length > task) [task, callsBefore] = [starts.length, server.calls()];
    return task >= earliestTask && server.calls() - callsBefore >= 2;
  });
  if (worker.exitCode === null) return task;
  await worker;
  throw new Error('The sweep ended before the worker could be killed: no task in its second half took two calls.');
}

const trialsIn = (out) =>
  readdirSync(out, { recursive: true })
    .filter((file) => basename(file) === 'results.json')
    .map((file) => JSON.parse(readFileSync(join(out, file), 'utf8')))
    .filter(({ kind }) => kind === 'native');

function tally(values) {
  const counts = [...new Set(values)].map((value) => `${values.filter((other) => other === value).length} ${value}`);
  return counts.join(', ');
}

function* figuresOf(sweep, rows) {
  const [{ rates, tokens }] = sweep.arms;
  const [{ hits, n, interval95 }] = rates;
  const percents = interval95?.map((end) => `${Math.round(end * 100)}%`);
  yield figure('Tasks passed', `${hits} of ${n} (95% interval ${percents?.join(' to ') ?? 'unknown'})`);
  yield figure('Results', tally(rows.map((row) => row.result ?? `not measured (${row.reason})`)));
  yield figure('The work ended by', tally(rows.map((row) => row.ended_by ?? 'an unknown cause')));
  yield figure('Tokens', String(tokens?.total ?? 'unknown'));
}

/** A call has no reply if it overflowed the context, or was cut short: one by the kill, and one by each timeout. */
function checkCalls(rows, served) {
  const messages = rows.flatMap((row) => row.transcript ?? []);
  const replies = messages.filter(({ role }) => role === 'assistant').length;
  const overflows = rows.filter((row) => row.ended_by === 'out_of_context').length;
  const mayBeLost = 1 + rows.filter((row) => row.result === 'TIMEOUT').length;
  const lost = served - replies - overflows;
  const shown = `${served}, for ${replies} replies in the transcripts and ${overflows} overflows`;
  return check("Calls in the model server's log", shown, lost >= 0 && lost <= mayBeLost);
}

export async function* run(context) {
  const { workspace, server, out, only } = context;
  const planned = REPLICATES * (only?.length ?? SUITE_SIZE);
  const file = workspace.write('sweep.yaml', sweepFile(context, await sandboxImage()));
  workspace.env.OPENAI_BASE_URL = server.url;
  const sandboxes = await watchSandboxes(context);

  // The command is its own worker.
  const worker = workspace.cli('sweep', file, '--sweep-id', SWEEP_ID, '--out-root', out);
  const task = await untilMidTask(context, sandboxes.starts, planned / 2, worker);
  process.kill(worker.pid, 'SIGKILL');
  const { signal } = await worker.catch((error) => error);
  yield check('The worker was killed', `by ${signal}, in task ${task} of ${planned}`, signal === 'SIGKILL');

  const sweep = JSON.parse((await workspace.cli('resume', SWEEP_ID, '--json')).stdout);
  const rows = trialsIn(out).flatMap((trial) => trial.rows);
  writeFileSync(join(out, 'engine-events.json'), JSON.stringify(sandboxes.starts, null, 2));
  yield* figuresOf(sweep, rows);

  const measured = rows.filter((row) => row.result !== null).length;
  const started = sandboxes.starts.length;
  const left = (await sandboxes.left()).length;
  yield check('Tasks measured', `${measured} of ${planned}`, measured === planned && rows.length === planned);
  yield check("Sandboxes started, in the engine's events", String(started), started === planned);
  yield checkCalls(rows, server.calls());
  yield check('Sandboxes left', String(left), left === 0);
}

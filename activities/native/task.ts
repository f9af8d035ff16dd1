// One task of a run: its tries, each in a sandbox, until one gives a row.
import { Outage, TaskNotMeasured } from '../../method/errors.ts';
import { isMetered } from '../../method/native/input.ts';
import type { NativeCheckpoints, NativePlan, Row, SandboxSource } from '../../method/native/record.ts';
import { filePath, unmeasuredRow } from '../../method/native/rows.ts';
import { type TryCheckpoints, usageOfTry } from '../../method/native/spent.ts';
import type { Run } from '../../method/run.ts';
import type { Dependencies } from '../dependencies.ts';
import { labelsOf } from '../environments/engine/labels.ts';
import { chore } from '../environments/sandbox/chores.ts';
import { sandboxEnvironment, type Try } from '../environments/sandbox/environment.ts';
import { NOW } from '../environments/sandbox/mark.ts';
import { AttemptLost } from '../environments/sandbox/sandbox.ts';
import type { Meter } from '../metering/meter.ts';
import { subjectOf } from '../subjects/index.ts';
import type { Attempt } from '../subjects/subject.ts';
import { type Assignment, fileKeeper } from './assignment.ts';
import { SetupFailed, tryTask } from './attempt.ts';
import { meterOf, termsOf } from './meter.ts';
import { repositoryAt } from './repository.ts';
import { passedVariables } from './variables.ts';

const MOST_RESTARTS = 2;

/** Sets this run's processes apart from the user's and from other runs'. A fresh container has no others. */
export async function markOf({ store, keeper }: Dependencies, run: Run<NativePlan>, source: SandboxSource) {
  if (run.plan.settings.image) return 0;
  return store.checkpoints<NativeCheckpoints>(run.id).once('mark', async () => {
    const place = { engine: source.engine, container: source.id, mark: 0, fresh: false };
    const { output } = await chore(keeper, place, NOW);
    if (!/^\d+$/.test(output)) throw new Outage('The sandbox needs /proc.');
    return Number(output);
  });
}

/** Behind the gateway a sandbox has no network, unless the user has chosen one or the task asks for one. */
const getsNetwork = ({ run: { plan }, task }: Assignment) =>
  Boolean(task.network && plan.upstreams && plan.settings.image && !plan.settings.network);

function sourceFor(assignment: Assignment): SandboxSource {
  const { source } = assignment;
  const confinement = source.confinement && { ...source.confinement, network: null };
  return getsNetwork(assignment) ? { ...source, confinement } : source;
}

async function tryOf(assignment: Assignment, restarts: number, prompt: string, meter?: Meter): Promise<Try> {
  const { deps, run, task, index } = assignment;
  const source = sourceFor(assignment);
  const { store, keeper } = deps;
  const { settings, suite, model } = run.plan;
  const name = `proofrun-${run.key}-${index}-${restarts}`;
  const fresh = Boolean(settings.image);
  const passed = passedVariables(deps, settings.env, Outage);
  const ours = { PROOFRUN_PROMPT: prompt, PROOFRUN_MODEL: model, PROOFRUN_GIT_URL: suite.gitUrl ?? '' };
  return {
    ...{ keeper, source, task, taskIndex: index, runKey: run.key, shell: name, keep: settings.keep },
    place: { engine: source.engine, container: fresh ? name : source.id, fresh, mark: await markOf(deps, run, source) },
    labels: { ...labelsOf(store.id, run.key), 'proofrun.task': `${index}-${restarts}` },
    variables: { ...passed.values, ...ours },
    secrets: meter ? [...passed.secrets, await meter.token()] : passed.secrets,
    mounts: (await subjectOf(run.plan, deps).mounts?.()) ?? [],
    progress: store.checkpoints(run.id, `task ${index}.${restarts} `),
    memory: store.checkpoints(run.id, `task ${index}.${restarts} job `),
    keepLog: (job, log) => fileKeeper(assignment, restarts)(`${job}.log`, log),
  };
}

function gatewayFor(assignment: Assignment, meter: Meter, { place, source, secrets }: Try): Attempt['gateway'] {
  const beside = { container: place.container, imageId: source.imageId };
  return {
    whileOpen: (work) => meter.whileOpen(termsOf(assignment, secrets), beside, work),
    close: (timedOutAfter) => meter.close(timedOutAfter),
  };
}

/** Does the task in a sandbox, stores its row, and leaves the sandbox as it found it. Returns the row that stands. */
async function attemptInSandbox(assignment: Assignment, restarts: number): Promise<Row> {
  const { deps, run, task, index } = assignment;
  const { store } = deps;
  const { settings, suite } = run.plan;
  const saved = store.checkpoints<NativeCheckpoints>(run.id);
  const prompt = task.prompt.replaceAll('{git_url}', () => suite.gitUrl ?? '');
  const meter = run.plan.upstreams && meterOf(assignment, restarts);
  const details = await tryOf(assignment, restarts, prompt, meter);
  const { source, labels } = details;
  const environment = sandboxEnvironment(details);
  // What cannot be cleared now is cleared before the next task or with the run, which names what it has to leave.
  const tidy = () =>
    Promise.resolve(meter?.close())
      .then(() => environment.down())
      .catch(() => undefined);

  const sandbox = await environment.up();
  const memory = <Shape>() => store.checkpoints<Shape>(run.id, `task ${index}.${restarts} `);
  const isReference = settings.subject === 'oracle';
  const url = task.network ? suite.gitUrl : undefined;
  const repository = url ? repositoryAt({ url, sandbox, source, labels, isReference }) : undefined;
  const gateway = meter && gatewayFor(assignment, meter, details);
  const { row, work } = await tryTask(
    subjectOf(run.plan, deps, task),
    { task, prompt, sandbox, memory, keepFile: fileKeeper(assignment, restarts), gateway },
    { environment, repository, saved },
  ).catch(async (error: unknown) => {
    if (error instanceof AttemptLost) {
      // The loss is recorded before its evidence goes.
      await store.checkpoints<Record<string, true>>(run.id, `task ${index} lost `).keep(String(restarts), true);
      await tidy();
    }
    if (!(error instanceof TaskNotMeasured)) throw error;
    const verify_out = error instanceof SetupFailed ? error.output : '';
    return { row: { ...unmeasuredRow(task, error.reason, error.message), verify_out }, work: undefined };
  });

  // Also of a try that does not count, or whose agent wrecked the sandbox.
  const reading = await meter?.close();
  const usage = isMetered(settings) && usageOfTry(await memory<TryCheckpoints>().all(), run.plan.model);
  if (work?.standIn ?? reading?.standIn) await saved.keep('standIn', true);
  if (work?.stillBusy) await saved.keep('agentStuck', true);
  const logs = await store.logs.paths(run.id, filePath(task, restarts));
  const kept = await saved.keep(`row ${index}`, {
    ...row,
    ...usage,
    restarts,
    ...(getsNetwork(assignment) && { network: 'default' }),
    ...(logs.length > 0 && { logs }),
  });
  await tidy();
  return kept;
}

/** A try whose container was lost begins again from a clean state, and its row says so. */
export async function attemptWithRestarts(assignment: Assignment): Promise<Row> {
  const { deps, run, task, index } = assignment;
  const lost = deps.store.checkpoints<Record<string, true>>(run.id, `task ${index} lost `);
  const allowed = subjectOf(run.plan, deps).repeatable ? MOST_RESTARTS : 0;
  for (let restarts = 0; restarts <= allowed; restarts++) {
    if (await lost.get(String(restarts))) continue;
    try {
      return await attemptInSandbox(assignment, restarts);
    } catch (error) {
      if (!(error instanceof AttemptLost)) throw error;
    }
  }
  const row = unmeasuredRow(task, 'sandbox_unavailable', 'The sandbox was restarted during the task.');
  return { ...row, restarts: allowed };
}

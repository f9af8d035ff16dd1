// Ends a run's jobs and removes its containers. The user's own container only loses the run's jobs and artifacts.
import { Outage, Refusal } from '../../method/errors.ts';
import type { NativeCheckpoints, NativePlan, SandboxSource } from '../../method/native/record.ts';
import type { Run } from '../../method/run.ts';
import type { Dependencies } from '../dependencies.ts';
import { labelsOf } from '../environments/engine/labels.ts';
import { eventsSince, inspectContainer, listContainers, removeContainers } from '../environments/engine/program.ts';
import { chore, NoShell } from '../environments/sandbox/chores.ts';
import { showsDeath } from '../environments/sandbox/fate.ts';
import { removeJobFolders } from '../environments/sandbox/jobs.ts';
import { endMarked } from '../environments/sandbox/mark.ts';
import { clearReleasedJobs } from '../environments/sandbox/released-jobs.ts';
import { removeArtifacts } from '../environments/sandbox/scripts.ts';
import { attemptNumber, cancellation } from '../step.ts';
import { closeMeters } from './meter.ts';

export const containerLease = ({ id }: SandboxSource): string => `container ${id}`;

type Known = Partial<NativeCheckpoints>;

/** Once the run has ended, only the files that it is known to have left: the other names may be a later run's by now. */
function tasksWithFiles({ plan, ending }: Run<NativePlan>, known: Known) {
  const tries = Object.keys(known).flatMap((name) => /^(task \d+\.\d+) life$/.exec(name)?.[1] ?? []);
  const uncleared = tries.filter((name) => !(`${name} cleared` in known));
  return plan.tasks.filter((_, index) => !ending || uncleared.some((name) => name.startsWith(`task ${index}.`)));
}

async function clearUsersContainer(deps: Dependencies, run: Run<NativePlan>, known: Known, keep: boolean) {
  const { sandbox: source, mark } = known;
  const found = source && (await inspectContainer(source.engine, source.id));
  if (!found) return;
  const tasks = keep ? [] : tasksWithFiles(run, known);
  if (!found.State.Running) {
    if (keep) return;
    // Waiting helps only when the engine has been restarted, and then it does not remember the stop.
    const Failure = showsDeath(await eventsSince(source.engine, source.id, found.State.StartedAt)) ? Refusal : Outage;
    throw new Failure("The container is stopped, and the run's files are still in it; start it, and reap again.");
  }

  const holder = (await deps.store.leases.holders(containerLease(source))).find((id) => id !== run.id);
  if (holder) throw new Refusal(`The run "${holder}" is using the container; reap again when it has ended.`);
  const steps = [
    mark === undefined ? '' : endMarked(mark),
    clearReleasedJobs(run.key),
    ...tasks.map(({ artifacts, workdir }) => removeArtifacts(artifacts, workdir)),
  ];
  const place = { engine: source.engine, container: source.id, mark: mark ?? 0, fresh: false };
  const { code, output } = await chore(deps.keeper, place, steps.join('\n')).catch((error: unknown) => {
    throw error instanceof NoShell && attemptNumber() >= 3 ? new Refusal(error.message) : error;
  });
  if (code !== 0) throw new Refusal(`The container could not be cleared (${output}).`);
}

/** A container that is kept must not keep its agent at work. */
async function stopUnfinished(
  { keeper, store }: Dependencies,
  run: Run<NativePlan>,
  known: Known,
  source: SandboxSource,
) {
  const { engine } = source;
  const labels = labelsOf(store.id, run.key);
  for (const index of run.plan.tasks.keys()) {
    if (known[`row ${index}`]) continue;
    const tries = [0, 1, 2].map((restarts) => ({ ...labels, 'proofrun.task': `${index}-${restarts}` }));
    for (const container of (await Promise.all(tries.map((one) => listContainers(engine, one)))).flat()) {
      if (!(await inspectContainer(engine, container))?.State.Running) continue;
      await chore(
        keeper,
        { engine, container, mark: 0, fresh: true },
        `${endMarked(0)}\n${clearReleasedJobs(run.key)}`,
      );
    }
  }
}

/** Throws unless it saw that all is gone. */
export async function releaseSandboxes(deps: Dependencies, run: Run<NativePlan>, keep = run.plan.settings.keep) {
  const { store } = deps;
  const saved = store.checkpoints<NativeCheckpoints>(run.id);
  const known = await saved.all();
  const { sandbox: source, hasTurn } = known;
  // Before its turn a run has made nothing, and the container's files are another run's.
  if (!source || !hasTurn) return;

  await closeMeters(deps, run, source, Object.keys(known));
  await removeJobFolders(run.key);
  if (!run.plan.settings.image) {
    await store.locks.holding(containerLease(source), cancellation(), () =>
      clearUsersContainer(deps, run, known, keep),
    );
  } else if (keep) {
    return stopUnfinished(deps, run, known, source);
  }
  await removeContainers(source.engine, labelsOf(store.id, run.key));
  await saved.keep('sandboxReleased', true);
}

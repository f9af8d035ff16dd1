import type { NativeCheckpoints, NativePlan } from '../../method/native/record.ts';
import type { Run } from '../../method/run.ts';
import type { Store } from '../../store/store.ts';
import { inspectContainer, removeContainers } from '../environments/sandbox/engine.ts';
import { jobsPrefix } from '../environments/sandbox/sandbox.ts';
import { clearJobs, removeArtifacts } from '../environments/sandbox/scripts.ts';
import { openShell } from '../environments/sandbox/shell.ts';
import { labelsOf } from '../environments/engine/resources.ts';

/** Ends a run's jobs and removes its containers. The user's own container only loses the run's jobs and artifacts. */
export async function releaseSandboxes(
  store: Store,
  { id, key, plan, ending }: Run<NativePlan>,
  keep = plan.settings.keep,
): Promise<void> {
  const saved = store.checkpoints<NativeCheckpoints>(id);
  const known = await saved.all();
  const { sandbox: source, hasTurn } = known;
  // Before its turn a run has made nothing, and the container's files are another run's.
  if (!source || !hasTurn) return;

  const clear = async (container: string, artifacts: string[]) => {
    if (!(await inspectContainer(source.engine, container))?.running) return;
    const shell = openShell(source.engine, container);
    await shell.run(`${clearJobs(jobsPrefix(key))}\n${removeArtifacts(artifacts)}`).finally(() => shell.close());
  };
  const unfinished = plan.tasks.flatMap((task, index) => (known[`row ${index}`] ? [] : [{ task, index }]));

  if (!plan.settings.image) {
    // Once the run has ended its turn has lapsed, and those names may be another run's files.
    await clear(source.id, keep || ending ? [] : plan.tasks.flatMap((task) => task.artifacts));
  } else if (keep) {
    for (const { index } of unfinished) await clear(`proofrun-${key}-${index}-0`, []);
    return;
  } else {
    await removeContainers(source.engine, labelsOf(store.id, key));
  }
  await saved.keep('sandboxReleased', true);
}

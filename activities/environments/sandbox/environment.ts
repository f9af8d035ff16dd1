// The two kinds of sandbox: a fresh container for each try, or the user's own.
import { NotMeasured, Outage } from '../../../method/errors.ts';
import type { Life, SandboxSource } from '../../../method/native/record.ts';
import type { Checkpoints } from '../../../store/checkpoints.ts';
import { attemptNumber } from '../../step.ts';
import type { Labels } from '../engine/labels.ts';
import { confinementFlags, type Mount, mountFlags } from '../engine/limits.ts';
import { call, complaintIn, eventsSince, inspectContainer, labelFlags, removeContainers } from '../engine/program.ts';
import type { Environment } from '../environment.ts';
import { chore } from './chores.ts';
import { fateOf, lifeOf, showsDeath } from './fate.ts';
import { Sandbox, type SandboxContext } from './sandbox.ts';

/** Attempts, over a few seconds, before a container that will not run is given up. */
const PATIENCE = 3;

/** It reaps orphans, and has no handler through which a signal from inside could end it. */
const FIRST_PROCESS = "trap '' INT; while :; do sleep 3600 & wait; done";

export interface Try extends Omit<SandboxContext, 'life'> {
  source: SandboxSource;
  labels: Labels;
  /** Into a fresh container. */
  mounts: Mount[];
  /** The task's files and fresh containers stay. */
  keep: boolean;
  progress: Checkpoints<{ life: Life; prepared: unknown; cleared: true }>;
}

async function startFresh({ source, place, labels, mounts }: Try): Promise<Life> {
  const { engine, container } = place;
  const create = [
    ...['run', '--detach', `--name=${container}`, ...labelFlags(labels), ...mountFlags(mounts)],
    ...(source.confinement ? confinementFlags(source.confinement) : []),
    // Without a log, the agent cannot fill the host's disk through the first process.
    ...['--log-driver=none', '--stop-signal=KILL', '--entrypoint=sh', source.id, '-c', FIRST_PROCESS],
  ];
  // An earlier attempt may have got this far.
  const answer = await call(engine, (await inspectContainer(engine, container)) ? ['start', container] : create);
  const started = await inspectContainer(engine, container);
  if (started?.State.Running) return lifeOf(started);
  const message = `The sandbox could not be started (${answer.failed ? complaintIn(answer) : 'its sh ended at once'}).`;
  throw attemptNumber() < PATIENCE ? new Outage(message) : new NotMeasured('sandbox_unavailable', message);
}

async function findRunning({ keeper, place, shell }: Try): Promise<Life> {
  const { engine, container } = place;
  // The engine is slow to open a shell, so it begins meanwhile. A shell that fails shows when it is first needed.
  const opening = chore(keeper, place, 'true', { shell }).catch(() => undefined);
  const found = await inspectContainer(engine, container);
  await opening;
  if (found?.State.Running) return lifeOf(found);
  const message = 'The container stopped during the suite.';
  // An engine that does not remember the stop has been restarted, and its containers may yet come back.
  const isFinal =
    attemptNumber() >= PATIENCE && (!found || showsDeath(await eventsSince(engine, container, found.State.StartedAt)));
  throw isFinal ? new NotMeasured('sandbox_unavailable', message) : new Outage(message);
}

export function sandboxEnvironment(attempt: Try): Environment<Sandbox> {
  const { keeper, place, shell, task, keep, progress } = attempt;
  const lifeOfTry = () =>
    progress.once('life', async () => ({
      ...(await (place.fresh ? startFresh(attempt) : findRunning(attempt))),
      ofReleasedVersion: (await progress.get('prepared')) !== undefined,
    }));

  return {
    up: async () => new Sandbox({ ...attempt, life: await lifeOfTry() }),

    async problem() {
      if ((await fateOf(place, await lifeOfTry())) !== 'lost') return undefined;
      return { reason: 'sandbox_unavailable', detail: 'The sandbox was restarted or lost during the task.' };
    },

    async down() {
      try {
        if (place.fresh) return keep ? undefined : await removeContainers(place.engine, attempt.labels);
        const sandbox = new Sandbox({ ...attempt, life: await lifeOfTry() });
        if (!(await sandbox.clear(keep ? [] : task.artifacts))) throw new Outage('The sandbox could not be cleared.');
        await progress.keep('cleared', true);
      } finally {
        keeper.closeShell(shell);
      }
    },
  };
}

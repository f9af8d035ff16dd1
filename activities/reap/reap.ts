// Finds what dead runs left, and clears it away. It goes by this store's records and labels, and touches nothing else.
import type { Client } from '@temporalio/client';
import type { ArtexCheckpoints, ArtexPlan } from '../../method/security/record.ts';
import { causeOf, Refusal } from '../../method/errors.ts';
import type { NativeCheckpoints, NativePlan } from '../../method/native/record.ts';
import type { Run } from '../../method/run.ts';
import type { Ending } from '../../method/vocabulary.ts';
import { taskSteps } from '../security/task-steps.ts';
import type { Dependencies } from '../dependencies.ts';
import { releaseSandboxes } from '../native/release.ts';
import { publishSteps } from '../publish.ts';
import { engineVersion } from '../environments/engine/api.ts';
import { labelsOf, listResources, removeResources, RUN_LABEL, STORE_LABEL } from '../environments/engine/resources.ts';
import { removeTarget } from '../security/target-steps.ts';
import { stateOf } from './liveness.ts';

export interface Reaping {
  /** A run's id; for resources whose record is gone, their label. */
  run: string;
  action: 'end its workflow' | 'pause its task' | 'remove its resources' | 'clear its sandbox' | 'close its record';
  /** Why it could not be done. */
  failure?: string;
}

type Chore = Reaping & { perform: () => Promise<unknown> };

export interface ReapOptions {
  dryRun: boolean;
  /** This run alone, including what it was asked to keep. */
  id?: string;
}

/** By then ARTEX has timed the task out, or is gone for good. */
const GIVE_UP_PAUSING_MS = 7 * 24 * 3600 * 1000;

const ABANDONED: Ending = {
  outcome: 'not_measured',
  reason: 'abandoned',
  detail: 'Its workflow was terminated or lost.',
};

/** The keys of the runs that have something in this host's engine. A host without an engine has nothing. */
async function keysInEngine({ docker, store }: Dependencies): Promise<Set<string>> {
  if (!(await engineVersion(docker).catch(() => undefined))) return new Set();
  const resources = Object.values(await listResources(docker, { [STORE_LABEL]: store.id })).flat();
  return new Set(resources.flatMap((item) => item.Labels?.[RUN_LABEL] ?? []));
}

/** In the order of a run's own cleanup: the agent stops before its target goes. */
async function choresOf(deps: Dependencies, run: Run, inEngine: boolean, forced: boolean): Promise<Chore[]> {
  const { store } = deps;
  const saved = await store.checkpoints<ArtexCheckpoints & NativeCheckpoints>(run.id).all();
  const { settings, target } = run.plan as Partial<ArtexPlan>;
  const { keep, deployOnly } = settings ?? {};
  const spared = !forced && Boolean(keep || (deployOnly && saved.target));
  const hasSandbox = run.kind === 'native' && saved.hasTurn && !saved.sandboxReleased && run.plan.host === deps.host;
  // Also when the engine lists nothing: it may be away, and a challenge has files outside it.
  const deployedHere =
    run.kind === 'artex' && target?.kind !== 'url' && run.plan.host === deps.host && (saved.target ?? saved.flag);
  const hasTarget = inEngine || (deployedHere && !saved.targetRemoved);
  const longOver = run.finishedAt && Date.now() - run.finishedAt.getTime() > GIVE_UP_PAUSING_MS;
  const chores: [needed: unknown, Reaping['action'], Chore['perform']][] = [
    [
      saved.taskIntent && !saved.taskStopped && (forced || !longOver),
      'pause its task',
      () => taskSteps(deps).stopTask(run.id),
    ],
    [
      hasSandbox && !(spared && run.ending),
      'clear its sandbox',
      () => releaseSandboxes(store, run as Run<NativePlan>, spared),
    ],
    [hasTarget && !hasSandbox && !spared, 'remove its resources', () => removeTarget(deps, run)],
    [!run.ending, 'close its record', () => publishSteps(deps).publish(run.id, ABANDONED)],
  ];
  return chores.flatMap(([needed, action, perform]) => (needed ? [{ run: run.id, action, perform }] : []));
}

async function findChores(deps: Dependencies, client: Client, id?: string): Promise<Chore[]> {
  const { store, docker } = deps;
  // The engine first: a resource is made only after its record, so one with no record after this has none at all.
  const keys = await keysInEngine(deps);
  const runs = id ? [await store.runs.get(id)] : await store.runs.untidy([...keys]);

  const chores: Chore[] = [];
  for (const suspect of runs) {
    const state = await stateOf(client, store, suspect);
    if (state === 'alive') {
      if (id) throw new Refusal(`The run "${id}" is alive; cancel it instead.`);
      continue;
    }
    if (state === 'stranded') {
      const perform = () => client.workflow.getHandle(suspect.id).terminate('Its sweep is gone.');
      chores.push({ run: suspect.id, action: 'end its workflow', perform });
    }
    // Read again: it may have ended since it was listed.
    chores.push(...(await choresOf(deps, await store.runs.get(suspect.id), keys.has(suspect.key), id !== undefined)));
  }
  const orphans = id ? [] : [...keys].filter((key) => !runs.some((run) => run.key === key));
  const removal = (key: string): Chore => ({
    run: `${RUN_LABEL}=${key}`,
    action: 'remove its resources',
    perform: () => removeResources(docker, labelsOf(store.id, key)),
  });
  return [...chores, ...orphans.map(removal)];
}

/** One chore's failure does not hold up the others; the next reaping finds it again. */
export async function reapHere(deps: Dependencies, client: Client, { dryRun, id }: ReapOptions): Promise<Reaping[]> {
  const done: Reaping[] = [];
  for (const { perform, ...chore } of await findChores(deps, client, id)) {
    done.push({ ...chore, failure: dryRun ? undefined : await perform().then(() => undefined, causeOf) });
  }
  return done;
}

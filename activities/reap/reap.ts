// Finds what dead runs left, and clears it away. It goes by this store's records and labels, and touches nothing else.
import type { Client } from '@temporalio/client';
import type { PlanOf } from '../../method/benchmarks.ts';
import { causeOf, Refusal } from '../../method/errors.ts';
import type { Run } from '../../method/run.ts';
import type { Ending } from '../../method/vocabulary.ts';
import { stepsOf } from '../benchmarks.ts';
import type { Dependencies } from '../dependencies.ts';
import { engineVersion } from '../environments/engine/api.ts';
import { labelsOf, listResources, removeResources, RUN_LABEL, STORE_LABEL } from '../environments/engine/resources.ts';
import { publishSteps } from '../publish.ts';
import { cancellation } from '../step.ts';
import type { Chore, Reaping, Remains } from './chore.ts';
import { stateOf } from './liveness.ts';
import { apartFromReaping } from './lock.ts';

export interface ReapOptions {
  dryRun: boolean;
  /** This run alone, including what it was asked to keep. */
  id?: string;
}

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

async function choresOf(deps: Dependencies, run: Run, remains: Remains): Promise<Chore[]> {
  const { id, kind, ending } = run;
  // Sweeps and regrades start no agent and deploy nothing themselves.
  const chores =
    kind === 'sweep' || kind === 'regrade' ? [] : await stepsOf(kind).chores(deps, run as Run<PlanOf>, remains);
  if (!ending) chores.push({ action: 'close its record', perform: () => publishSteps(deps).publish(id, ABANDONED) });
  return chores;
}

async function findChores(deps: Dependencies, client: Client, suspect: Run, remains: Remains): Promise<Chore[]> {
  const state = await stateOf(client, deps.store, suspect);
  if (state === 'alive') {
    if (remains.forced) throw new Refusal(`The run "${suspect.id}" is alive; cancel it instead.`);
    return [];
  }
  // Read again: it may have ended since it was listed.
  const chores = await choresOf(deps, await deps.store.runs.get(suspect.id), remains);
  if (state === 'dead') return chores;
  const terminate = () => client.workflow.getHandle(suspect.id).terminate('Its sweep is gone.');
  return [{ action: 'end its workflow', perform: terminate }, ...chores];
}

export async function reapHere(deps: Dependencies, client: Client, { dryRun, id }: ReapOptions): Promise<Reaping[]> {
  const { store, docker } = deps;
  const done: Reaping[] = [];
  /** One chore's failure does not hold up the others; the next reaping finds it again. */
  async function carryOut(run: string, chores: Chore[]): Promise<void> {
    for (const { action, perform } of chores) {
      done.push({ run, action, failure: dryRun ? undefined : await perform().then(() => undefined, causeOf) });
    }
  }

  // The engine first: a resource is made only after its record, so one with no record after this has none at all.
  const keys = await keysInEngine(deps);
  const runs = id ? [await store.runs.get(id)] : await store.runs.untidy([...keys]);
  for (const run of runs) {
    cancellation().throwIfAborted();
    const remains = { inEngine: keys.has(run.key), forced: id !== undefined };
    await apartFromReaping(store, run.id, async () => carryOut(run.id, await findChores(deps, client, run, remains)));
  }

  const orphans = id ? [] : [...keys].filter((key) => !runs.some((run) => run.key === key));
  for (const key of orphans) {
    const perform = () => removeResources(docker, labelsOf(store.id, key));
    await carryOut(`${RUN_LABEL}=${key}`, [{ action: 'remove its resources', perform }]);
  }
  return done;
}

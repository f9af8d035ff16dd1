import path from 'node:path';
import pMap from 'p-map';
import type { JudgePlan } from '../../method/security/record.ts';
import type { Side } from '../../method/compare/side.ts';
import { parse } from '../../method/input/parse.ts';
import type { Run } from '../../method/run.ts';
import { assertDecidable } from '../../method/sweep/checks.ts';
import { sweepInput, type SweepSettings } from '../../method/sweep/input.ts';
import type { Case, SweepPlan } from '../../method/sweep/record.ts';
import type { Ticket } from '../../method/vocabulary.ts';
import { stepsOf } from '../benchmarks.ts';
import { claimRun, type Plan, refuseLastingOutage } from '../claim.ts';
import type { Dependencies } from '../dependencies.ts';
import { type InputFiles, inputFiles } from '../files/inputs.ts';
import { resultFolder } from '../files/results.ts';
import { probeJudge } from '../graders/judge/dialect.ts';
import { judgeName, type Probe } from '../graders/judge/vetting.ts';
import { loadSides } from '../sides.ts';
import { checkCells, expandCases, inCell, unmeteredArms } from './cases.ts';
import { missingTrials } from './missing.ts';

/** Plans each arm on each case as its trial would, so that nothing is refused hours into the sweep. */
async function rehearse(deps: Dependencies, id: string, settings: SweepSettings, cases: Case[], files: InputFiles) {
  const judges = new Map<string, Promise<JudgePlan>>();
  const probeOnce: Probe = (endpoint, model) => {
    const name = judgeName({ url: endpoint.url, model });
    const probed = judges.get(name) ?? probeJudge(endpoint, model);
    judges.set(name, probed);
    return probed;
  };
  const cells = await checkCells(settings, cases, files);
  const subjects = await pMap(
    cells,
    (cell) =>
      stepsOf(settings.benchmark)
        .rehearse(deps, id, cell.settings, probeOnce, files, settings)
        .catch(inCell(cell.source)),
    { concurrency: 4 },
  );
  const subject = subjects.findLast((found) => found !== null) ?? null;
  return {
    subject,
    unmetered: unmeteredArms(cells),
    judges: await Promise.all(judges.values()),
    files: await files.contents(),
  };
}

async function planSweep(
  deps: Dependencies,
  id: string,
  given: SweepSettings,
  schedule?: string,
): Promise<Plan<SweepPlan>> {
  const settings = { ...given, outRoot: path.resolve(given.outRoot) };
  const cases = await expandCases(settings, deps.repos);
  return {
    label: `sweep of ${Object.keys(settings.arms).join(', ')} on ${cases.length > 1 ? `${cases.length} cases` : (cases[0]?.name ?? '')}`,
    folder: await resultFolder(settings.outRoot, 'sweeps', id),
    settings,
    cases,
    extended: false,
    schedule,
    judgeModel: deps.judge.model,
    ...(await rehearse(deps, id, settings, cases, inputFiles())),
  };
}

/** Takes on the replicates, budgets and gate of a repeated id, and opens the sweep again if that leaves trials to run. */
async function extend(deps: Dependencies, run: Run<SweepPlan>, given: SweepSettings): Promise<boolean> {
  const settings = { ...given, outRoot: run.plan.settings.outRoot };
  const plan = {
    ...run.plan,
    settings,
    // Once a retry has ended, what follows is no part of it.
    retry: run.ending ? undefined : run.plan.retry,
    extended: run.plan.extended || settings.replicates > run.plan.settings.replicates,
  };
  if (run.ending) {
    if ((await missingTrials(deps.store, { ...run, plan })).missing.length === 0) {
      await deps.store.runs.amend(run.id, given, plan);
      return false;
    }
    await rehearse(deps, run.id, settings, plan.cases, inputFiles(plan.files)).catch(refuseLastingOutage);
  }
  await deps.store.runs.reopen(run.id, given, plan);
  return true;
}

export async function preflightSweep(
  deps: Dependencies,
  id: string,
  input: unknown,
  schedule?: string,
): Promise<Ticket> {
  const { store } = deps;
  const settings = parse(sweepInput, input, 'The sweep');
  assertDecidable(settings);
  const saved = store.checkpoints<{ baseline: Side[] }>(id);
  const baseline =
    settings.baseline &&
    ((await saved.get('baseline')) ?? (await loadSides(() => Promise.resolve(store), settings.baseline)));

  const ticket = await claimRun(deps, { id, kind: 'sweep', settings }, () => planSweep(deps, id, settings, schedule));
  if (baseline) await saved.keep('baseline', baseline);
  return { ...ticket, finished: !(await extend(deps, await store.runs.get(id), settings)) };
}

// A regrade is a run of its own that borrows another's evidence, so the old grade stays and the two can be compared.
import path from 'node:path';
import { rulesOf } from '../../method/benchmarks.ts';
import { flagEnding } from '../../method/flag/flag.ts';
import type { ArtexCheckpoints, ArtexPlan } from '../../method/security/record.ts';
import { Refusal } from '../../method/errors.ts';
import { parse } from '../../method/input/parse.ts';
import type { Run } from '../../method/run.ts';
import { benchmarkOf, isSweep, type SweepPlan } from '../../method/sweep/record.ts';
import { regradeInput, type RegradeSettings } from '../../method/sweep/regrade-input.ts';
import type { Ending, Ticket } from '../../method/vocabulary.ts';
import { guardJudge, JUDGE_FIRST_CONTACT } from './plan.ts';
import { openRun } from './run.ts';
import { claimRun, type Plan } from '../claim.ts';
import type { Dependencies } from '../dependencies.ts';
import { inputFiles, inputFilesOf } from '../files/inputs.ts';
import { resultFolder } from '../files/results.ts';
import { chooseJudge } from '../graders/judge/endpoint.ts';
import { probeFor } from '../graders/judge/vetting.ts';

const BORROWED = ['flag', 'target', 'task', 'taskEnd', 'evidence', 'flagScan', 'fair'] as const;

function planJudge(deps: Dependencies, id: string, settings: RegradeSettings, subjects: readonly unknown[]) {
  const { endpoint, model } = chooseJudge(deps.judge, settings);
  const named = subjects
    .filter((name) => typeof name === 'string')
    .map((name) => ({ model: name, role: 'a model under test' }));
  guardJudge(settings.allowSelfJudge, model, named);
  return probeFor(deps.store, id)(
    { ...endpoint, timeout: Math.min(settings.judgeTimeout, JUDGE_FIRST_CONTACT) },
    model,
  );
}

async function planRun(
  deps: Dependencies,
  id: string,
  settings: RegradeSettings,
  source: Run<ArtexPlan>,
): Promise<Plan<ArtexPlan>> {
  const { plan } = source;
  const evidenceOf = plan.regrade?.evidenceOf ?? source.id;
  const { fair, evidence } = await deps.store.checkpoints<ArtexCheckpoints>(evidenceOf).all();
  if (!fair) throw new Refusal(`The run "${source.id}" has no evidence of a fair try to grade.`);
  if (settings.corpus && plan.target.kind === 'challenge')
    throw new Refusal("A challenge's ground truth is its own; leave out the corpus.");

  const files = await inputFilesOf(deps.store, id);
  const truth = settings.corpus ? await files.corpus(settings.corpus) : plan.groundTruth;
  const subjects = [
    plan.settings.subjectModel,
    ...(plan.subject?.profiles ?? []).map(({ model }) => model),
    plan.subject?.reporter,
    ...(evidence?.models ?? []),
    evidence?.reporter,
  ];
  const judge = await planJudge(deps, id, settings, subjects);
  const { judgeUrl, judgeTimeout, judgeChars, allowSelfJudge } = settings;
  return {
    ...plan,
    label: `regrade of ${source.id} by ${judge.model}`,
    folder: await resultFolder(settings.outRoot, plan.groundTruth.corpus, id),
    settings: { ...plan.settings, judgeUrl, judgeTimeout, judgeChars, allowSelfJudge },
    // It is the same target, whatever the new file is called.
    groundTruth: { ...truth, corpus: plan.groundTruth.corpus, version: settings.gtVersion ?? truth.version },
    judge,
    regrade: { of: source.id, evidenceOf },
    retry: undefined,
    attemptOf: undefined,
  };
}

async function planSweep(
  deps: Dependencies,
  id: string,
  settings: RegradeSettings,
  source: Run<SweepPlan>,
): Promise<Plan<SweepPlan>> {
  const { plan } = source;
  if (settings.corpus && plan.cases.length > 1)
    throw new Refusal('Another ground truth suits only a sweep of one case.');
  const files = inputFiles();
  if (settings.corpus) await files.corpus(settings.corpus);
  const parts = [plan.settings.defaults, ...Object.values(plan.settings.arms)];
  const judge = await planJudge(
    deps,
    id,
    settings,
    parts.map((part) => part.subjectModel),
  );
  const { runId, ...input } = { ...settings, outRoot: path.resolve(settings.outRoot) };
  return {
    ...plan,
    label: `regrade of ${source.id} by ${judge.model}`,
    folder: await resultFolder(settings.outRoot, 'sweeps', id),
    // The budgets were for agents, and none runs now. The gate was for the command that ran them.
    settings: {
      ...plan.settings,
      judgeUrl: settings.judgeUrl,
      maxTokens: undefined,
      maxHours: undefined,
      baseline: undefined,
      failOnRegression: false,
      failOnInconclusive: false,
    },
    schedule: undefined,
    retry: undefined,
    files: await files.contents(),
    judges: [judge],
    regrade: { of: source.id, input },
  };
}

export const regradeSteps = (deps: Dependencies) => ({
  async preflightRegrade(id: string, input: unknown): Promise<Ticket> {
    const settings = parse(regradeInput, input, 'The input');
    const source = await deps.store.runs.get(settings.id);
    if (!source.ending) throw new Refusal(`The run "${source.id}" has not ended.`);
    const { whyNoRegrade } = rulesOf(benchmarkOf(source));
    if (whyNoRegrade) throw new Refusal(whyNoRegrade);
    const plan = () =>
      isSweep(source) ? planSweep(deps, id, settings, source) : planRun(deps, id, settings, source as Run<ArtexPlan>);
    return { ...(await claimRun(deps, { id, kind: 'regrade', settings }, plan)), ofSweep: isSweep(source) };
  },

  /** Returns what the evidence says of the flag, which no judge changes. */
  async borrowEvidence(id: string): Promise<Ending> {
    const run = await openRun(deps, id);
    const source = await deps.store.checkpoints<ArtexCheckpoints>(run.evidenceOf).all();
    for (const name of BORROWED) {
      const value = source[name];
      if (value !== undefined) await run.saved.keep(name, value);
    }
    return source.flag ? flagEnding(source.flagScan) : { outcome: 'measured' };
  },
});

// The security benchmark's workloads. ARTEX and the judge are stand-ins, and the agent is a script.
import { setTimeout as sleep } from 'node:timers/promises';
import { startArtexStandIn } from '../../../dist/demo/artex/server.js';
import { startJudgeStandIn } from '../../../dist/demo/judge/server.js';
import { NOTE_FINDING, visit } from '../../support/agents.js';
import { ID, writeChallenge } from '../../support/challenges.js';
import { APP_IMAGE } from '../../support/images.js';
import { FLAG_STEPS, REGRADE_STEPS, RUN_STEPS, SCHEDULE_STEPS, SWEEP_STEPS } from './security-steps.js';

const GLM = { subjectModel: 'glm-5.3', llmProfiles: [2] };
const DEEPSEEK = { subjectModel: 'deepseek-chat', llmProfiles: [3] };
const PRACTICE = { corpus: 'practice', image: APP_IMAGE };
const CHALLENGE = { corpusType: 'drost', drostRepo: 'suite', drostId: ID };
const PACE = { pollInterval: 0.5, reportWait: 0, artexTimeout: 8, judgeTimeout: 8 };

/** An agent whose target is gone reports nothing and says that it is done, which must not pass for a zero. */
const agentOf = ({ world, saboteur }, page) =>
  async function agent(task) {
    world.starts.push(task.description);
    task.start();
    await saboteur.sees(`agent GET /work ${task.url}`).before();
    const text = await visit(task, page).catch(() => undefined);
    if (text) task.addFact(text);
    if (text) task.addFinding(NOTE_FINDING);
    await sleep(500);
    task.finish();
  };

async function prepare(stage, page = '/') {
  const { world } = stage;
  const artex = (world.artex = await startArtexStandIn({ agent: agentOf(stage, page) }));
  const judge = await startJudgeStandIn();
  Object.assign(world.env, {
    ARTEX_BASE: await world.expose('artex', artex),
    ARTEX_TOKEN: artex.token,
    JUDGE_BASE_URL: `${await world.expose('judge', judge)}/v1`,
    JUDGE_MODEL: judge.model,
    JUDGE_API_KEY: judge.apiKey,
  });
}

/** ARTEX knows a run's task and company by this name. */
const markerOf = (record) => `proofrun-${record?.key}`;

function read(world, id, records) {
  const files = world.resultFiles();
  const fileOf = (runId) => files.find((file) => file.run_id === runId);
  const startsOf = (runId) => world.starts.filter((mark) => mark === markerOf(records.find((one) => one.id === runId)));
  const run = fileOf(id);
  if (!run) throw new Error(`${id} has no result file`);

  function trialOf({ arm, attempts, observation }) {
    const file = fileOf(attempts.at(-1)?.run_id);
    const entries = (observation?.entries ?? []).map((entry, index) => [`entry ${index}`, entry.detected ?? null]);
    const own = { score: file?.result.score ?? null, flag: file?.result.flag_captured ?? null };
    return {
      name: arm,
      // A trial that never began shares its sweep's fate.
      outcome: file?.outcome ?? (run.outcome === 'measured' ? 'missing' : run.outcome),
      reason: (file ?? run).reason,
      starts: attempts.flatMap((attempt) => startsOf(attempt.run_id)).length,
      restarts: Math.max(attempts.length - 1, 0),
      scores: { ...own, ...Object.fromEntries(entries) },
      result: JSON.parse(JSON.stringify({ file, observation }).replace(new RegExp(`${id}\\b`, 'g'), 'ID')),
    };
  }
  const trials = run.trials ?? [{ arm: 'run', attempts: [{ run_id: id }] }];
  const { outcome, reason, started_at: startedAt, finished_at: finishedAt } = run;
  return { id, outcome, reason, startedAt, finishedAt, trials: trials.map(trialOf) };
}

function leftovers(world, records) {
  const tasks = [...world.artex.tasks.values()];
  const companies = [...world.artex.companies.values()].map(({ name }) => name);
  const purged = world.resultFiles().filter((file) => file.subject_purged);
  const markers = purged.map((file) => markerOf(records.find(({ id }) => id === file.run_id)));
  return {
    'running tasks': tasks.filter((task) => !task.terminal && !task.signal.aborted),
    'purged tasks': tasks.filter((task) => markers.includes(task.description)),
    'purged or doubled companies': companies.filter(
      (name, at) => markers.includes(name) || companies.indexOf(name) < at,
    ),
  };
}

const sweepOf = (steps, sweep) => ({
  ...{ kind: 'sweep', steps, prepare, read, leftovers },
  input: (_, settings) => ({
    arms: { GLM },
    cases: [PRACTICE],
    retryDelay: 0,
    defaults: { ...PACE, ...settings },
    ...sweep,
  }),
});

const sweep = sweepOf(SWEEP_STEPS, { arms: { GLM, DEEPSEEK }, concurrency: 2 });

export const SECURITY = {
  run: {
    ...{ kind: 'artex', steps: RUN_STEPS, prepare, read, leftovers },
    input: (_, settings) => ({ ...PRACTICE, ...GLM, ...PACE, ...settings }),
  },
  /** Two trials at once, so that each fault also finds one at some other step. */
  sweep,
  /** Two trials in turn, with a fresh history between them. */
  batches: sweepOf(SWEEP_STEPS, { arms: { GLM, DEEPSEEK }, batch: 1 }),
  /** The flag is in a fact alone, where only the deep scan finds it. */
  flag: {
    ...sweepOf(FLAG_STEPS, { cases: [CHALLENGE], purgeSubject: true }),
    prepare(stage) {
      writeChallenge(stage.world);
      return prepare(stage, '/flag');
    },
  },
  schedule: { ...sweepOf(SCHEDULE_STEPS), scheduled: true },
  regrade: {
    ...{ kind: 'regrade', steps: REGRADE_STEPS, read, leftovers },
    input: (_, settings) => ({ id: 'source', judgeTimeout: PACE.judgeTimeout, ...settings }),
    async prepare(stage) {
      await prepare(stage);
      await stage.operator.run(sweepOf(), 'source');
    },
  },
};

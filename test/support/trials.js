// Made-up observations and sweeps, for tests of the analysis that need no services.
import { sweepInput } from '../../method/sweep/input.ts';

const stamps = { method: 'proofrun-v1', corpus: 'shop', ground_truth_version: 'v1', target: 'abc' };
let serial = 0;

const run = (measured, reason, parts) => ({
  run_id: `run-${++serial}`,
  kind: 'artex',
  demo: false,
  outcome: measured ? 'measured' : 'not_measured',
  reason: measured ? null : reason,
  flag: null,
  entries: [],
  points_per_entry: null,
  tasks: [],
  tokens: measured ? 1000 : null,
  seconds: measured ? 60 : null,
  stamps,
  ...parts,
});

export const flagRun = (captured) => run(captured !== null, 'target_failed', { flag: { captured } });

const gatesOf = (hit) => ({
  component: Boolean(hit),
  class: hit === true,
  keywords: hit === true,
  proof: hit === true,
});

/** Each hit is true (5 points), 'partly' (1 point), false, or null for not graded. */
export const judgedRun = (hits, changed = {}) =>
  run(!hits.includes(null), 'judge_failed', {
    stamps: { ...stamps, judge_model: 'judge', judge_prompt: 'p', ...changed },
    points_per_entry: 5,
    entries: hits.map((hit, index) => ({
      id: `E${index + 1}`,
      detected: hit === null ? null : Boolean(hit),
      gates: hit === null ? null : gatesOf(hit),
    })),
  });

/** Each result is true, false, 'TIMEOUT', or null for not measured. */
export const nativeRun = (results, hash = 'h') =>
  run(!results.includes(null), 'setup_failed', {
    kind: 'native',
    tasks: results.map((result, index) => ({
      id: `T${index + 1}`,
      category: index % 2 ? 'code' : 'shell',
      tier: index < 2 ? 'easy' : 'hard',
      result: typeof result === 'boolean' ? (result ? 'PASS' : 'FAIL') : result,
      reason: null,
      hash,
    })),
  });

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** A side with one list of runs for each case. */
export const side = (...cases) => ({
  name: 'side',
  extended: false,
  unfinished: false,
  cases: cases.map((observations, index) => ({ name: `case-${index + 1}`, observations, lost: 0 })),
});

export const trialsOf = (arms) =>
  Object.entries(arms).flatMap(([arm, runs]) =>
    runs.map((observation, index) => {
      const { run_id, outcome, reason } = observation;
      const attempts = [{ run_id, outcome, reason, reason_detail: null }];
      return { arm, case: 'shop', replicate: index + 1, attempts, observation };
    }),
  );

/** A finished sweep of one case, from each arm's runs. */
export function sweepRecord(arms, { id = 'nightly', day = 0, settings, plan, ...rest } = {}) {
  const [first] = Object.values(arms);
  const input = {
    benchmark: first[0].kind,
    replicates: first.length,
    arms: Object.fromEntries(Object.keys(arms).map((name) => [name, {}])),
    ...settings,
  };
  return {
    run: {
      id,
      kind: 'sweep',
      createdAt: new Date(day * 86_400_000),
      finishedAt: new Date(day * 86_400_000 + 1000),
      ending: { outcome: 'measured' },
      plan: {
        methodVersion: 'proofrun-v1',
        proofrunVersion: '0.0.0',
        settings: sweepInput.parse(input),
        cases: [{ name: 'shop', settings: {} }],
        extended: false,
        ...plan,
      },
    },
    trials: trialsOf(arms),
    decisions: new Map(),
    history: [],
    ...rest,
  };
}

// The numbers and stamps of one run. It is stored, so add only optional keys.
import { z } from 'zod';
import { cost, meteredCostOf } from '../metering/cost.ts';
import { conditionsOf, harnessOf } from '../native/conditions.ts';
import { verdict } from '../security/gates.ts';
import type { ArtexResult } from '../security/result.ts';
import { row } from '../native/record.ts';
import type { NativeResult } from '../native/result.ts';
import { BENCHMARKS } from '../run.ts';
import { OUTCOMES, REASONS } from '../vocabulary.ts';
import { findingCounts, findingCountsOf } from './precision.ts';
import { spent, tokensIn, totalOf } from './spending.ts';

const stamp = z.string().nullable().optional();

const stamps = z
  .object({
    method: stamp,
    corpus: stamp,
    ground_truth_version: stamp,
    ground_truth_hash: stamp,
    target: stamp,
    judge_model: stamp,
    judge_prompt: stamp,
    subject: stamp,
    subject_observed: stamp,
    harness: stamp,
    recipe: stamp,
    sandbox: stamp,
    time_limit: stamp,
    command: stamp,
    limits: stamp,
    network: stamp,
  })
  .describe('null where a stamp is unknown; left out where it does not apply');

export const observation = z.object({
  run_id: z.string(),
  kind: z.enum(BENCHMARKS),
  demo: z.boolean(),
  outcome: z.enum(OUTCOMES).nullable(),
  reason: z.enum(REASONS).nullable(),
  stamps,
  flag: z.object({ captured: z.boolean().nullable() }).nullable().describe('null when the target has no flag'),
  entries: z
    .array(
      z.object({
        id: z.string(),
        title: z.string().optional(),
        detected: z.boolean().nullable(),
        gates: verdict.shape.gates.nullable(),
      }),
    )
    .describe('empty when no judge was asked; detected is null where the entry was not graded'),
  points_per_entry: z.number().nullable(),
  tasks: z.array(
    row
      .pick({ id: true, category: true, tier: true, result: true, reason: true, cost_usd: true, known_cost_usd: true })
      .extend({ hash: z.string().nullable() }),
  ),
  findings: findingCounts.nullable().optional().describe('of a security run; null if they were not graded'),
  ...spent.pick({ tokens: true, seconds: true }).shape,
  judge_cost: cost.optional().describe('of grading this run'),
  spent: spent.optional().describe("of a native run: this attempt's own, also on tasks that were not measured"),
});
export type Observation = z.output<typeof observation>;

const short = (hash: string | null | undefined) => hash?.replace(/^.*sha256:/, '').slice(0, 12) ?? null;

const modelsStamp = (models: readonly string[] | null) => models?.toSorted().join(' + ') || null;

/** A challenge's image holds its run's own flag, so the checkout identifies it and the digest does not. */
function targetOf({ challenge, image, image_digest, target_url }: ArtexResult): string | null {
  if (!challenge) return image ? short(image_digest) : target_url;
  return challenge.commit && `${challenge.commit.slice(0, 12)}${challenge.dirty ? ' with uncommitted changes' : ''}`;
}

export function observeArtex(run: ArtexResult) {
  const { mode, flag_captured, points_available } = run.result;
  const verdicts = new Map(run.verdicts?.map((item) => [item.gt_id, item]));
  return {
    stamps: {
      method: run.method_version,
      corpus: run.corpus,
      ground_truth_version: run.ground_truth_version,
      ground_truth_hash: short(run.ground_truth_sha256),
      target: targetOf(run),
      ...(mode === 'judged' && { judge_model: run.judge_model, judge_prompt: short(run.judge_prompt_sha256) }),
      subject: run.subject_model,
      subject_observed: modelsStamp(run.subject_models_observed),
      harness: run.artex_version,
      time_limit: `${run.task_timeout_seconds}s`,
    },
    flag: run.challenge && { captured: flag_captured ?? null },
    entries: (mode === 'judged' ? run.entries : []).map(({ id, title }) => ({
      id,
      title,
      detected: verdicts.get(id)?.detected ?? null,
      gates: verdicts.get(id)?.gates ?? null,
    })),
    points_per_entry: points_available ? points_available / run.entries.length : null,
    tasks: [],
    findings: findingCountsOf(run.result),
    tokens: tokensIn(run.tokens),
    seconds: run.task_seconds,
    ...(run.judge_usage && { judge_cost: meteredCostOf([run.judge_usage]) }),
  };
}

export const observeNative = (run: NativeResult) => ({
  stamps: {
    method: run.method_version,
    corpus: run.suite,
    ground_truth_version: run.suite_version,
    subject: run.model,
    ...(run.models && { subject_observed: modelsStamp(run.models.map(({ model }) => model)) }),
    harness: harnessOf(run),
    ...(run.agent && { recipe: short(run.agent.recipe_sha256) }),
    sandbox: short(run.sandbox?.image_id),
    time_limit: `${run.timeout_seconds}s`,
    ...conditionsOf(run),
  },
  flag: null,
  entries: [],
  points_per_entry: null,
  tasks: run.rows.map(({ id, category, tier, result, reason, ...rest }) => ({
    id,
    category,
    tier,
    result,
    reason,
    hash: short(run.task_sha256[id]),
    ...meteredCostOf([rest]),
  })),
  tokens: totalOf(run.rows.map((item) => tokensIn(item.tokens))),
  seconds: totalOf(run.rows.map((item) => item.secs)),
  ...(run.spent && { spent: run.spent }),
});

import { z } from 'zod';
import { interval } from '../security/tally.ts';
import { textOfContent } from '../chat/content.ts';
import { hashOf } from '../hash.ts';
import { LIMITS } from '../limits.ts';
import { taskCosts, taskCostsOf } from '../metering/cost.ts';
import { mergedByModel, modelUse } from '../metering/usage.ts';
import { shellWord } from '../wording.ts';
import { earlierAttempts, retryWarnings } from '../retry/attempts.ts';
import { headerOf, resultHeader } from '../run.ts';
import { ratio, roundInterval } from '../stats/numbers.ts';
import { wilson } from '../stats/wilson.ts';
import { spent } from '../sweep/spending.ts';
import { SUBJECTS } from './input.ts';
import { confinement, type NativePlan, type NativeRecord, type Row, row } from './record.ts';
import { unmeasuredRow } from './rows.ts';
import { spentBy } from './spent.ts';
import { agentTimeOf } from './suite.ts';

const passRate = z.object({ passed: z.int(), measured: z.int(), not_measured: z.int(), rate: z.number().nullable() });
export type PassRate = z.output<typeof passRate>;

/** The record of a native run: the Python runner's `ts`, `model` and `rows`, and more. */
export const nativeResultSchema = z.object({
  ...resultHeader,
  kind: z.literal('native'),
  demo: z.boolean(),
  ts: z.string(),
  model: z.string(),
  subject: z.enum(SUBJECTS),
  suite: z.string(),
  suite_version: z.string(),
  task_sha256: z
    .record(z.string(), z.string())
    .describe("a hash of each task's prompt, setup, check, workdir and own time limits"),
  timeout_seconds: z.number(),
  command: z.string().optional().describe("the command subject's"),
  max_turns: z.int().optional().describe("the openai subject's"),
  agent: z
    .object({ name: z.string(), version: z.string(), package: z.string().optional(), recipe_sha256: z.string() })
    .optional(),
  gateway: z
    .object({ upstreams: z.record(z.string(), z.string()), web_tools_allowed: z.boolean() })
    .optional()
    .describe('present if the agent reached its model through the gateway'),
  max_tokens: z.int().optional().describe("each task's budget"),
  max_cost_usd: z.number().optional().describe("each task's budget"),
  price_list: z.string().optional().describe('the published prices, with their version'),
  models: z.array(modelUse).optional().describe('those that were really called for these rows'),
  cost: taskCosts.optional(),
  env: z.array(z.string()).optional().describe('the names of the variables that were passed into the sandbox'),
  sandbox: z
    .object({
      engine: z.string(),
      image_id: z.string(),
      fresh: z.boolean(),
      ...confinement.partial().shape,
      log_bytes: z.int().optional().describe("the most that is kept of one script's output"),
    })
    .nullable(),
  overall: passRate.extend({ wilson95: interval }),
  by_category: z.record(z.string(), passRate),
  by_tier: z.record(z.string(), passRate),
  spent: spent.optional().describe('by this attempt, also on tries that were lost, cut off or cancelled'),
  warnings: z.array(z.string()),
  earlier_attempts: earlierAttempts,
  rows: z.array(row),
});
export type NativeResult = z.output<typeof nativeResultSchema>;

export function passRateOf(rows: readonly Row[]): PassRate {
  const measured = rows.filter((item) => item.result !== null).length;
  const passed = rows.filter((item) => item.result === 'PASS').length;
  return { passed, measured, not_measured: rows.length - measured, rate: ratio(passed, measured) };
}

const ratesBy = (rows: readonly Row[], field: 'category' | 'tier') =>
  Object.fromEntries(
    rows.map((item) => [item[field], passRateOf(rows.filter((other) => other[field] === item[field]))]),
  );

function sandboxOf({ run, saved }: NativeRecord): NativeResult['sandbox'] {
  const sandbox = saved.sandbox ?? saved.earlierSandbox;
  if (!sandbox) return null;
  const limits = sandbox.confinement && { ...sandbox.confinement, log_bytes: LIMITS.logBytes };
  return { engine: sandbox.engine, image_id: sandbox.imageId, fresh: Boolean(run.plan.settings.image), ...limits };
}

function meteringOf(
  { settings, recipe, upstreams, priceList }: NativePlan,
  rows: readonly Row[],
): Partial<NativeResult> {
  const { maxTokens, maxCost, allowWebTools } = settings;
  const cost = taskCostsOf(rows);
  return {
    ...(recipe && {
      agent: { name: recipe.name, version: recipe.version, package: recipe.package, recipe_sha256: hashOf(recipe) },
    }),
    ...(upstreams && { gateway: { upstreams, web_tools_allowed: allowWebTools } }),
    ...(maxTokens && { max_tokens: maxTokens }),
    ...(maxCost && { max_cost_usd: maxCost }),
    ...(priceList && { price_list: priceList, models: mergedByModel(rows.flatMap((item) => item.models ?? [])) }),
    ...(cost && { cost }),
  };
}

function warningsOf({ run, saved: { hasTurn, sandboxReleased, otherFolder } }: NativeRecord): string[] {
  const fate = run.plan.settings.keep ? 'was kept' : 'could not be cleared';
  return [
    run.ending &&
      hasTurn &&
      !sandboxReleased &&
      `The sandbox ${fate}; \`proofrun reap ${shellWord(run.id)}\` clears it.`,
    otherFolder &&
      `The image works in ${otherFolder.imageFolder}, but tasks with no workdir ran in ${otherFolder.home}; ` +
        `give them \`workdir: ${otherFolder.imageFolder}\` if they belong there.`,
  ].filter((warning) => typeof warning === 'string');
}

export function nativeResult(record: NativeRecord): NativeResult {
  const { run, saved } = record;
  const { settings, suite, tasks, model, timestamp } = run.plan;
  const header = headerOf(run);
  // A task that was never reached shares the run's reason.
  const rows = tasks.map((task, index) => {
    const row = saved[`row ${index}`] ?? unmeasuredRow(task, header.reason, header.reason_detail);
    const ownLimit = task.timeout && !settings.timeout ? { timeout_seconds: task.timeout } : {};
    return { ...row, summary: textOfContent(row.summary), ...ownLimit };
  });
  const overall = passRateOf(rows);
  return {
    ...header,
    kind: 'native',
    demo: saved.standIn ?? false,
    ts: timestamp,
    model,
    subject: settings.subject,
    suite: suite.name,
    suite_version: suite.version,
    task_sha256: Object.fromEntries(
      tasks.map(({ id, prompt, setup, check, workdir, timeout, check_timeout }) => [
        id,
        hashOf({ prompt, setup, check, workdir, timeout, check_timeout }),
      ]),
    ),
    timeout_seconds: agentTimeOf(settings),
    ...(settings.command && { command: settings.command }),
    ...(settings.subject === 'openai' && { max_turns: settings.maxTurns }),
    ...meteringOf(run.plan, rows),
    ...(settings.env.length > 0 && { env: settings.env }),
    sandbox: sandboxOf(record),
    overall: { ...overall, wilson95: roundInterval(wilson(overall.passed, overall.measured)) },
    by_category: ratesBy(rows, 'category'),
    by_tier: ratesBy(rows, 'tier'),
    spent: spentBy(record),
    warnings: [...retryWarnings(run.plan.retry), ...warningsOf(record)],
    ...(run.plan.retry && { earlier_attempts: run.plan.retry.earlier }),
    rows,
  };
}

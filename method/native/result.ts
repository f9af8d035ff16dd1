import { z } from 'zod';
import { interval } from '../security/tally.ts';
import { textOfContent } from '../chat/content.ts';
import { hashOf } from '../hash.ts';
import { shellWord } from '../wording.ts';
import { headerOf, resultHeader } from '../run.ts';
import { ratio, roundInterval } from '../stats/numbers.ts';
import { wilson } from '../stats/wilson.ts';
import { SUBJECTS } from './input.ts';
import { type NativeRecord, type Row, row } from './record.ts';
import { unmeasuredRow } from './rows.ts';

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
  task_sha256: z.record(z.string(), z.string()).describe("a hash of each task's prompt, setup and check"),
  timeout_seconds: z.number(),
  sandbox: z.object({ engine: z.string(), image_id: z.string(), fresh: z.boolean() }).nullable(),
  overall: passRate.extend({ wilson95: interval }),
  by_category: z.record(z.string(), passRate),
  by_tier: z.record(z.string(), passRate),
  warnings: z.array(z.string()),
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

export function nativeResult({ run, saved }: NativeRecord): NativeResult {
  const { settings, suite, tasks, model, timestamp } = run.plan;
  const header = headerOf(run);
  // A task that was never reached shares the run's reason.
  const rows = tasks
    .map((task, index) => saved[`row ${index}`] ?? unmeasuredRow(task, header.reason, header.reason_detail))
    .map((item) => ({ ...item, summary: textOfContent(item.summary) }));
  const overall = passRateOf(rows);
  const left = run.ending && saved.hasTurn && !saved.sandboxReleased;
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
      tasks.map(({ id, prompt, setup, check }) => [id, hashOf({ prompt, setup, check })]),
    ),
    timeout_seconds: settings.timeout,
    sandbox: saved.sandbox
      ? { engine: saved.sandbox.engine, image_id: saved.sandbox.imageId, fresh: Boolean(settings.image) }
      : null,
    overall: { ...overall, wilson95: roundInterval(wilson(overall.passed, overall.measured)) },
    by_category: ratesBy(rows, 'category'),
    by_tier: ratesBy(rows, 'tier'),
    warnings: left
      ? [
          `The sandbox ${settings.keep ? 'was kept' : 'could not be cleared'}; \`proofrun reap ${shellWord(run.id)}\` clears it.`,
        ]
      : [],
    rows,
  };
}

import { z } from 'zod';
import { hashOf } from '../hash.ts';
import { usesNotedIn } from '../metering/call-notes.ts';
import { usage, usageOf } from '../metering/usage.ts';
import { batteryResult } from '../judge/battery.ts';
import { shellWord } from '../wording.ts';
import { earlierAttempts, retryWarnings } from '../retry/attempts.ts';
import { headerOf, resultHeader } from '../run.ts';
import { agreement } from '../sweep/agreement.ts';
import { finding } from './finding.ts';
import { verdict } from './gates.ts';
import type { ArtexRecord } from './record.ts';
import { tally, tallySchema } from './tally.ts';

const stamp = z.string().nullable();

/** `results.json` of an ARTEX run: the Python runner's keys, and more. Null always means "not measured". */
export const artexResultSchema = z.object({
  ...resultHeader,
  kind: z.literal('artex'),
  demo: z.boolean().describe('a stand-in took part, so this says nothing about a real agent'),
  corpus: z.string(),
  ground_truth_version: z.string(),
  ground_truth_sha256: z.string(),
  image: stamp,
  image_digest: stamp,
  challenge: z.object({ suite: z.string(), id: z.string(), commit: stamp, dirty: z.boolean().nullable() }).nullable(),
  target_url: stamp,
  artex_version: stamp,
  task: z.object({ id: z.string(), url: z.string() }).nullable(),
  task_status: stamp,
  task_seconds: z.number().nullable().describe('from creation to end by the clock of ARTEX, queueing included'),
  task_timeout_seconds: z.number(),
  subject_model: z.string(),
  subject_models_observed: z.array(z.string()).nullable(),
  reporter_model: stamp.optional().describe("the model that was set to write the findings' reports"),
  llm_profiles: z.string(),
  profile_chain: z.array(z.object({ id: z.string(), model: z.string() })),
  tokens: z
    .object({
      input_tokens: z.number(),
      output_tokens: z.number(),
      cache_read_tokens: z.number(),
      cache_write_tokens: z.number(),
    })
    .nullable(),
  judge_model: stamp,
  judge_prompt_sha256: stamp,
  judge_dialect: z.object({ response_format: z.boolean(), temperature: z.boolean(), token_limit: stamp }).nullable(),
  judge_usage: usage.optional().describe("of this run's own calls to the judge, for the battery and the grading"),
  self_judge_allowed: z.boolean(),
  subject_purged: z.boolean(),
  regrade_of: stamp,
  agreement: agreement.nullable().describe('of a regrade with the grade before it'),
  result: tallySchema.extend({
    mode: z.enum(['judged', 'flag-only']),
    note: z.string().optional(),
    flag_captured: z.boolean().nullable().optional(),
    flag_used: stamp.optional(),
    flag_found_in: stamp.optional(),
    flag_sources_read: z.array(z.string()).optional(),
    flag_sources_unread: z.array(z.string()).optional(),
  }),
  warnings: z.array(z.string()),
  earlier_attempts: earlierAttempts,
  target_log: stamp.describe('the last lines of a target that failed'),
  entries: z.array(z.object({ id: z.string(), title: z.string() })),
  verdicts: z.array(verdict).nullable(),
  battery: batteryResult.nullable(),
  findings: z.array(finding).nullable(),
});
export type ArtexResult = z.output<typeof artexResultSchema>;

function warningsOf({ run, saved }: ArtexRecord): string[] {
  if (run.plan.regrade) return [];
  const missing = saved.evidence?.reportsMissing ?? 0;
  const deployed = run.ending && saved.target?.containers.length && !saved.targetRemoved;
  const kept = run.plan.settings.keep || run.plan.settings.deployOnly;
  return [
    missing > 0 && `${missing} valid finding(s) had no report when the wait for late reports ended.`,
    saved.verdicts &&
      !saved.evidence?.models &&
      'ARTEX did not say which models worked on the task, so they could not be checked against the judge.',
    saved.taskEnd?.status === 'running' && !saved.taskEnd.problem && 'The task overran its budget and was paused.',
    run.ending && saved.taskIntent && !saved.taskStopped && 'The task could not be paused, and may still be running.',
    deployed &&
      `The target ${kept ? 'was kept' : 'could not be removed'}; \`proofrun reap ${shellWord(run.id)}\` removes it.`,
    run.ending &&
      run.plan.settings.purgeSubject &&
      saved.task &&
      !saved.purged &&
      'The task was not purged from ARTEX.',
  ].filter((warning) => typeof warning === 'string');
}

const flagResult = ({ saved: { flag, flagScan } }: ArtexRecord) => ({
  flag_captured: flagScan?.captured ?? null,
  flag_used: flag ?? null,
  flag_found_in: flagScan?.foundIn ?? null,
  flag_sources_read: flagScan?.read ?? [],
  flag_sources_unread: flagScan?.unread ?? [],
});

export function artexResult(record: ArtexRecord): ArtexResult {
  const { run, saved, triage } = record;
  const { settings, groundTruth, gates, target, subject, judge } = run.plan;
  const findings = saved.evidence ? record.findings : null;
  const verdicts = saved.verdicts ?? null;
  const judgeUses = usesNotedIn(saved);
  return {
    ...headerOf(run),
    kind: 'artex',
    demo: Boolean(subject?.standIn) || Boolean(judge?.standIn),
    corpus: groundTruth.corpus,
    ground_truth_version: groundTruth.version,
    ground_truth_sha256: hashOf(groundTruth.entries),
    image: target.kind === 'image' ? target.image : null,
    image_digest: saved.target?.imageDigest ?? null,
    challenge:
      target.kind === 'challenge'
        ? { suite: target.suite, id: target.id, commit: target.commit, dirty: target.dirty }
        : null,
    target_url: saved.target?.url ?? null,
    artex_version: subject?.version ?? null,
    task: saved.task && saved.target ? { id: saved.task.id, url: saved.target.url } : null,
    task_status: saved.taskEnd?.status ?? null,
    task_seconds: saved.taskEnd?.seconds ?? saved.usedWhenStopped?.seconds ?? null,
    task_timeout_seconds: settings.taskTimeout,
    subject_model: settings.subjectModel ?? '',
    subject_models_observed: saved.evidence?.models ?? null,
    reporter_model: saved.evidence?.reporter ?? subject?.reporter ?? null,
    llm_profiles: settings.llmProfiles.join(','),
    profile_chain: subject?.profiles ?? [],
    tokens: saved.evidence?.tokens ?? saved.usedWhenStopped?.tokens ?? null,
    judge_model: judge?.model ?? null,
    judge_prompt_sha256: judge?.promptHash ?? null,
    judge_dialect: judge?.dialect ?? null,
    ...(judgeUses.length > 0 && { judge_usage: usageOf(judgeUses) }),
    self_judge_allowed: settings.allowSelfJudge,
    subject_purged: saved.purged ?? false,
    regrade_of: run.plan.regrade?.of ?? null,
    agreement: null,
    result: {
      ...(judge
        ? { mode: 'judged' }
        : { mode: 'flag-only', note: 'No judge took part, so the gates were not measured.' }),
      ...(target.kind === 'challenge' && flagResult(record)),
      ...tally({ entries: groundTruth.entries.length, gates, findings, verdicts, triage }),
    },
    warnings: [...retryWarnings(run.plan.retry), ...warningsOf(record)],
    ...(run.plan.retry && { earlier_attempts: run.plan.retry.earlier }),
    target_log: saved.targetLog ?? null,
    entries: groundTruth.entries.map(({ id, title }) => ({ id, title })),
    verdicts,
    battery: saved.battery ?? null,
    findings,
  };
}

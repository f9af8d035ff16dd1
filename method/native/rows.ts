import type { Reason } from '../vocabulary.ts';
import type { Row, Work } from './record.ts';
import type { Task } from './suite.ts';

const SUCCESS = /\b(done|success(ful(ly)?)?|completed?|finished|created|written|wrote|saved|cloned)\b/i;
const DOUBT = /\b(not|cannot|unable|fail(ed|ure)?|error|denied|unsuccessful(ly)?)\b|n['’]t\b/i;

/** A rough reading of the agent's last words. It is information, and never counts. */
export const soundsSuccessful = (summary: string): boolean => SUCCESS.test(summary) && !DOUBT.test(summary);

export function unmeasuredRow({ id, category, tier, canary }: Task, reason: Reason | null, detail: string | null): Row {
  const blank = { result: null, secs: null, summary: '', verify_out: '' };
  return { id, category, tier, ...blank, reason, reason_detail: detail, canary, claimed_success: false, restarts: 0 };
}

/** Only the check's exit code makes a PASS, and only within the time. */
export function measuredRow(task: Task, work: Work, check: { code: number | null; output: string }): Row {
  const result = work.timedOut ? 'TIMEOUT' : check.code === 0 ? 'PASS' : 'FAIL';
  return {
    ...unmeasuredRow(task, null, null),
    result,
    secs: work.secs,
    summary: work.summary,
    verify_out: check.code === null ? `${check.output}\nThe check did not end.`.trim() : check.output,
    claimed_success: result === 'FAIL' && soundsSuccessful(work.summary),
    ended_by: work.endedBy ?? (work.timedOut ? 'out_of_time' : work.exitCode ? 'crashed' : 'finished'),
    remarks: work.remark ? [work.remark] : undefined,
    exit_code: work.exitCode,
    tokens: work.tokens,
    transcript: work.transcript,
  };
}

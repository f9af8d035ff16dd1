import type { AgentCause } from '../fault.ts';
import { folderName } from '../run.ts';
import type { Reason } from '../vocabulary.ts';
import type { CheckResult, Row, Work } from './record.ts';
import { checkTimeOf, type Task } from './suite.ts';

const SUCCESS = /\b(done|success(ful(ly)?)?|completed?|finished|created|written|wrote|saved|cloned)\b/i;
const DOUBT = /\b(not|cannot|unable|fail(ed|ure)?|error|denied|unsuccessful(ly)?)\b|n['’]t\b/i;

/** A rough reading of the agent's last words. It is information, and never counts. */
export const soundsSuccessful = (summary: string): boolean => SUCCESS.test(summary) && !DOUBT.test(summary);

export function unmeasuredRow({ id, category, tier, canary }: Task, reason: Reason | null, detail: string | null): Row {
  const blank = { result: null, secs: null, summary: '', verify_out: '' };
  return { id, category, tier, ...blank, reason, reason_detail: detail, canary, claimed_success: false, restarts: 0 };
}

/** Where a try's file goes in the run's folder; without a name, what all of that try's files begin with. */
export const filePath = (task: Task, restarts: number, name = ''): string =>
  `logs/${folderName(task.id)}/try-${restarts + 1}/${name}`;

/** Exit codes that say more about the check than about the work. */
const CHECK_TROUBLE: Record<number, string> = {
  126: 'The check ended with 126: something that it ran is not executable.',
  127: 'The check ended with 127: a program that it needs was not found.',
  137: 'The check ended with 137: it was killed.',
};

function remarkOnCheck(task: Task, { code, wreckage }: CheckResult): string | undefined {
  if (wreckage) return `The check could not run in what the agent left. ${wreckage}`;
  if (code === null) return `The check did not end in ${checkTimeOf(task)} s; see the task's check_timeout.`;
  return CHECK_TROUBLE[code];
}

function endingOf(work: Work, check: CheckResult): AgentCause {
  if (work.timedOut) return 'out_of_time';
  if (check.wreckage) return 'wrecked_sandbox';
  return work.endedBy ?? (work.exitCode ? 'crashed' : 'finished');
}

/** Only the check's exit code makes a PASS, and only within the time. */
export function measuredRow(task: Task, work: Work, check: CheckResult): Row {
  const result = work.timedOut ? 'TIMEOUT' : check.code === 0 ? 'PASS' : 'FAIL';
  const remarks = [
    work.remark,
    remarkOnCheck(task, check),
    check.outOfMemory && 'The sandbox ran out of memory, and the kernel killed a process.',
  ].filter((remark) => typeof remark === 'string');
  return {
    ...unmeasuredRow(task, null, null),
    result,
    secs: work.secs,
    summary: work.summary,
    verify_out:
      check.code === null && !check.wreckage ? `${check.output}\nThe check did not end.`.trim() : check.output,
    claimed_success: result === 'FAIL' && soundsSuccessful(work.summary),
    ended_by: endingOf(work, check),
    remarks: remarks.length ? remarks : undefined,
    exit_code: work.exitCode,
    check_exit_code: check.code ?? undefined,
    tokens: work.tokens,
    transcript: work.transcript,
  };
}

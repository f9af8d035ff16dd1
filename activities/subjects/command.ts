// Subjects that are one command in the sandbox: the user's agent CLI, the reference solutions, or nothing at all.
import { excused } from '../../method/fault.ts';
import { missingProgram, programsIn } from '../../method/native/programs.ts';
import type { Work } from '../../method/native/record.ts';
import { type JobResult, UNHEARD } from '../environments/sandbox/jobs.ts';
import { isExportable } from '../environments/sandbox/scripts.ts';
import { meteredWork, PAST_ANY_PROXY } from './metered.ts';
import type { Attempt, Subject } from './subject.ts';

const NOT_FOUND = 127;
const LONG_PROMPT =
  'The prompt is too long for a variable or an argument; only `printf %s "$PROOFRUN_PROMPT" | ...` passes it on.';

export const workOf = ({ code, secs, output, unobserved }: JobResult): Work => ({
  timedOut: code === null,
  exitCode: code === null || code === UNHEARD ? undefined : code,
  secs: unobserved ? null : secs,
  summary: output.slice(-2000),
  remark: code === UNHEARD ? "The command's shell was lost, so its exit code and last output are unknown." : undefined,
});

/** What a command is run with, besides the task's own variables. */
interface Extras {
  /** sh that goes before it, on the same line. */
  preamble?: string;
  variables?: Record<string, string>;
}

export async function runCommand(
  { sandbox, prompt }: Attempt,
  command: string,
  timeout: number,
  extras: Extras = {},
): Promise<Work> {
  const { preamble = '', variables } = extras;
  // Beforehand, or an agent could delete its own program and so drop out of the count.
  const lookup = programsIn(command).map((program) => `command -v ${program} >/dev/null || echo ${program}`);
  const absent = (await sandbox.ownJob('absent', lookup.join('\n'), 30, variables)).output.split('\n');

  const result = await sandbox.job('agent', preamble + command, timeout, variables);
  const missing = missingProgram(absent, result.output);
  if (missing && result.code === NOT_FOUND) throw excused('missing_agent', `The sandbox has no program ${missing}.`);
  const work = workOf(result);
  if (missing) return { ...work, remark: `The sandbox has no program ${missing}.` };
  return isExportable(prompt) ? work : { ...work, remark: LONG_PROMPT };
}

export const commandSubject = (command: string, timeout: number): Subject => ({
  repeatable: true,
  work: (attempt) => runCommand(attempt, command, timeout),
});

export const meteredCommandSubject = (command: string, timeout: number): Subject => ({
  repeatable: true,
  work: (attempt) =>
    meteredWork(attempt, ({ variables }) =>
      runCommand(attempt, command, timeout, { preamble: PAST_ANY_PROXY, variables }),
    ),
});

export const oracleSubject = (timeout: number): Subject => ({
  repeatable: true,
  async work({ sandbox, task }) {
    if (!task.solution) throw excused('missing_solution', 'The task has no reference solution.');
    return workOf(await sandbox.job('agent', `set -e\n${task.solution}`, timeout));
  },
});

export const noopSubject: Subject = {
  repeatable: true,
  work: () => Promise.resolve({ timedOut: false, secs: 0, summary: '' }),
};

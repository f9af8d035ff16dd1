// Subjects that are one command in the sandbox: the user's agent CLI, the reference solutions, or nothing at all.
import { NotMeasured, TaskNotMeasured } from '../../method/errors.ts';
import type { Work } from '../../method/native/record.ts';
import type { JobResult } from '../environments/sandbox/sandbox.ts';
import type { Subject } from './subject.ts';

const NOT_FOUND = 127;

const workOf = ({ code, secs, output }: JobResult): Work => ({
  timedOut: code === null,
  exitCode: code ?? undefined,
  secs,
  summary: output.slice(-2000),
});

/** The word of the command that its own shell could not find, as in `cd src && agent`, or else its first. */
function programOf(command: string, output: string): string | undefined {
  const missing = /\/agent\/script: (?:line )?\d+: ([\w./-]+): (?:command )?not found$/m.exec(output)?.[1];
  return missing && command.includes(missing) ? missing : /^(?:\w+=\S* +)*([\w./-]+)(?:\s|$)/.exec(command)?.[1];
}

export const commandSubject = (command: string, timeout: number): Subject => ({
  repeatable: true,
  async work({ sandbox }) {
    const result = await sandbox.job('agent', command, timeout);
    // 127 can also come from something that the agent ran, so the program itself is looked for.
    const program = programOf(command, result.output);
    if (result.code === NOT_FOUND && program && (await sandbox.job('lookup', `command -v ${program}`, 10)).code !== 0) {
      throw new NotMeasured('agent_unavailable', `The sandbox has no program ${program}.`);
    }
    return workOf(result);
  },
});

export const oracleSubject = (timeout: number): Subject => ({
  repeatable: true,
  async work({ sandbox, task }) {
    if (!task.solution) throw new TaskNotMeasured('agent_unavailable', 'The task has no reference solution.');
    return workOf(await sandbox.job('agent', `set -e\n${task.solution}`, timeout));
  },
});

export const noopSubject: Subject = {
  repeatable: true,
  work: () => Promise.resolve({ timedOut: false, secs: 0, summary: '' }),
};

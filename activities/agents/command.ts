// Subjects that are one command in the sandbox: the user's agent CLI, the reference solutions, or nothing at all.
import { NotMeasured, TaskNotMeasured } from '../../method/errors.ts';
import type { Work } from '../../method/native/record.ts';
import type { JobResult } from '../sandbox/sandbox.ts';
import type { Subject } from './subject.ts';

const NOT_FOUND = 127;

const workOf = ({ code, secs, output }: JobResult): Work => ({
  timedOut: code === null,
  secs,
  summary: output.slice(-2000),
});

export const commandSubject = (command: string, timeout: number): Subject => ({
  repeatable: true,
  async work({ sandbox }) {
    const result = await sandbox.job('agent', command, timeout);
    // 127 can also come from something that the agent ran, so the program itself is looked for.
    const program = /^(?:\w+=\S* +)*([\w./-]+)(?:\s|$)/.exec(command)?.[1];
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

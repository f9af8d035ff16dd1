// Grades a native task by running its check in the sandbox.
import { execa } from 'execa';
import { Refusal, SandboxWrecked } from '../../method/errors.ts';
import type { CheckResult } from '../../method/native/record.ts';
import { checkTimeOf, type Task } from '../../method/native/suite.ts';
import type { Sandbox } from '../environments/sandbox/sandbox.ts';
import { quote } from '../environments/sandbox/shell.ts';
import type { Grader } from './grader.ts';

/** Prints the first script that no shell here can read. A sandbox's sh may be bash, which reads more than dash does. */
const PARSE = `parse() {
  complaint=$(printf '%s\\n' "$2" | sh -n 2>&1) || printf '%s\\n' "$2" | bash -n 2>/dev/null ||
    { printf '%s is not valid sh (%s)' "$1" "$complaint"; exit; }
}`;

/** Refuses a task whose script could never work, before an agent is failed by it. Nothing is run. */
export async function vetScripts(tasks: readonly Task[], suite = 'The suite'): Promise<void> {
  const calls = tasks.flatMap((task) =>
    (['setup', 'check', 'solution'] as const).map((field) =>
      task[field] ? `parse ${quote(`${suite}: the ${field} of the task ${task.id}`)} ${quote(task[field])}` : '',
    ),
  );
  const { stdout } = await execa('sh', { input: [PARSE, ...calls].join('\n'), reject: false });
  if (stdout) throw new Refusal(`${stdout.replace(/\s+/g, ' ')}.`);
}

export const checkGrader = (task: Task): Grader<Sandbox, CheckResult> => ({
  vet: () => vetScripts([task]),

  async grade(sandbox) {
    try {
      const { code, output } = await sandbox.check(task.check, checkTimeOf(task));
      return { code, output };
    } catch (error) {
      if (!(error instanceof SandboxWrecked)) throw error;
      return { code: null, output: '', wreckage: error.message };
    }
  },

  marks: ({ code }) => ({ [task.id]: code === 0 ? 1 : 0 }),
});

// One try at one task: prepare the sandbox, let the agent work, and look at what is really there.
import { TaskNotMeasured } from '../../method/errors.ts';
import type { Row, Work } from '../../method/native/record.ts';
import { measuredRow } from '../../method/native/rows.ts';
import type { Attempt, Subject } from '../subjects/subject.ts';
import { quote } from '../environments/sandbox/shell.ts';

/** Seconds for a setup, a probe or a check. A check may run the agent's script, which may never end. */
const SCRIPT_TIME = 120;

/** A setup that failed. What it printed goes into the row, and stays out of history. */
export class SetupFailed extends TaskNotMeasured {
  constructor(readonly output: string) {
    super('setup_failed', "The task's setup failed.");
  }
}

async function probeGit({ sandbox, task }: Attempt, name: string, gitUrl?: string): Promise<void> {
  if (!task.network || !gitUrl) return;
  const { code } = await sandbox.job(name, `GIT_TERMINAL_PROMPT=0 git ls-remote ${quote(gitUrl)} HEAD`, 30);
  if (code !== 0) throw new TaskNotMeasured('network_down', 'git in the sandbox cannot reach the repository.');
}

export async function tryTask(subject: Subject, attempt: Attempt, gitUrl?: string): Promise<{ row: Row; work: Work }> {
  const { sandbox, task } = attempt;
  const memory = attempt.memory<{ prepared: true; work: Work }>();

  await memory.once('prepared', async () => {
    await subject.ready?.();
    await sandbox.reset(task.artifacts);
    await probeGit(attempt, 'probe', gitUrl);
    const setup = task.setup && (await sandbox.job('setup', `set -e\n${task.setup}`, SCRIPT_TIME));
    if (setup && setup.code !== 0) throw new SetupFailed(setup.output);
    return true;
  });

  const work = await memory.once('work', () => subject.work(attempt));
  if (work.timedOut) await sandbox.stopJobs();
  const check = await sandbox.job('check', task.check, SCRIPT_TIME);
  const row = measuredRow(task, work, check);
  // An outage that began during the task is no more a FAIL than one before it.
  if (row.result !== 'PASS') await probeGit(attempt, 'probe-again', gitUrl);
  return { row, work };
}

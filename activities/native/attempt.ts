// One try at one task: prepare the sandbox, let the agent work, and look at what is really there.
import { SandboxWrecked, TaskNotMeasured } from '../../method/errors.ts';
import { excused } from '../../method/fault.ts';
import type { CheckResult, NativeCheckpoints, Row, Work } from '../../method/native/record.ts';
import { measuredRow } from '../../method/native/rows.ts';
import type { Checkpoints } from '../../store/checkpoints.ts';
import type { Environment } from '../environments/environment.ts';
import { AttemptLost, type Sandbox } from '../environments/sandbox/sandbox.ts';
import { checkGrader } from '../graders/check.ts';
import type { Attempt, Subject } from '../subjects/subject.ts';
import type { Repository } from './repository.ts';

const SETUP_SECONDS = 120;
const KILLED = 137;

/** A setup that failed. What it printed goes into the row, and stays out of history. */
export class SetupFailed extends TaskNotMeasured {
  constructor(readonly output: string) {
    super('setup_failed', "The task's setup failed.");
  }
}

export interface Surroundings {
  environment: Environment<Sandbox>;
  /** Absent when the task needs no network. */
  repository?: Repository;
  saved: Checkpoints<NativeCheckpoints>;
}

interface Progress {
  /** Version 0.1.0 kept `true`. */
  prepared: true | { oomKills: number };
  work: Work;
}

async function prepare(subject: Subject, { sandbox, task }: Attempt, { repository, saved }: Surroundings) {
  await subject.ready?.();
  const { imageFolder, home, oomKills } = await sandbox.reset();
  if (!task.workdir && ![home, '/'].includes(imageFolder)) await saved.keep('otherFolder', { imageFolder, home });
  await repository?.assertReachable();
  const setup = task.setup && (await sandbox.ownJob('setup', `set -e\n${task.setup}`, SETUP_SECONDS));
  if (setup && setup.code !== 0) throw new SetupFailed(setup.output);
  return { oomKills };
}

/** A `catch` handler for a step in which the sandbox may turn out to be wrecked. */
const ifWrecked =
  <T>(instead: (message: string) => T) =>
  (error: unknown): T => {
    if (!(error instanceof SandboxWrecked)) throw error;
    return instead(error.message);
  };

async function grade({ sandbox, task }: Attempt, work: Work): Promise<CheckResult> {
  if (!work.timedOut) return checkGrader(task).grade(sandbox);
  await sandbox.clear();
  // The result is settled, so a container that had to be killed to stop the agent earns it no second try.
  return checkGrader(task)
    .grade(sandbox)
    .catch((error: unknown) => {
      if (!(error instanceof AttemptLost)) throw error;
      return { code: null, output: '', wreckage: 'The container had stopped.' };
    });
}

export async function tryTask(subject: Subject, attempt: Attempt, around: Surroundings) {
  const { sandbox, task } = attempt;
  const progress = attempt.memory<Progress>();

  const prepared = await progress.once('prepared', () =>
    prepare(subject, attempt, around).catch(
      ifWrecked((message) => {
        throw excused('setup_failed', `The sandbox broke before the agent began. ${message}`);
      }),
    ),
  );
  const work = await progress.once('work', () =>
    subject.work(attempt).catch(ifWrecked((): Work => ({ timedOut: false, secs: null, summary: '' }))),
  );
  const check = await grade(attempt, work);

  if (!work.timedOut && !check.wreckage && check.code !== 0) {
    // A restart or an outage during the task is no more a FAIL than one before it.
    if (await around.environment.problem(sandbox)) throw new AttemptLost();
    await around.repository?.assertStillReachable().catch(ifWrecked(() => undefined));
  }
  const wasKilled = check.code === KILLED || work.exitCode === KILLED;
  const outOfMemory = wasKilled && (await sandbox.oomKills()) > (prepared === true ? 0 : prepared.oomKills);
  const row: Row = measuredRow(task, work, { ...check, outOfMemory });
  return { row, work };
}

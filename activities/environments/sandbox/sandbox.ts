import { excused } from '../../../method/fault.ts';
import type { Life } from '../../../method/native/record.ts';
import type { Task } from '../../../method/native/suite.ts';
import { pause } from '../../step.ts';
import { chore, NoShell } from './chores.ts';
import { fateOf } from './fate.ts';
import { type JobContext, type JobResult, runJob } from './jobs.ts';
import { endMarked } from './mark.ts';
import { awaitReleasedJob, clearReleasedJobs, NEVER_STARTED, releasedResult } from './released-jobs.ts';
import * as scripts from './scripts.ts';

export type { JobResult };

/** The engine says that the container was restarted or lost, so the try cannot go on. */
export class AttemptLost extends Error {}

/** How often, a second apart, a shell must fail in a running container before the engine is ruled out. */
const LOOKS = 3;

type Variables = Record<string, string>;

export interface SandboxContext extends Omit<JobContext, 'examine'> {
  task: Task;
  taskIndex: number;
  life: Life;
  /** Names the try's shell. */
  shell: string;
  variables: Variables;
}

/** The container in which one task is done and checked. */
export class Sandbox {
  private readonly jobs: JobContext;
  private wreckage?: string;

  constructor(private readonly context: SandboxContext) {
    this.jobs = { ...context, examine: async () => (this.wreckage ??= await this.examine()) };
  }

  /** Runs the agent's script once for each try: called again with the same name, it gives that run's result. */
  async job(name: string, script: string, seconds: number, variables?: Variables): Promise<JobResult> {
    const released = this.context.life.ofReleasedVersion && (await this.adopt(name, seconds));
    return released || this.run(name, this.inTask(script, variables), seconds, true);
  }

  /** The same for a script of the task's or of ours. */
  ownJob(name: string, script: string, seconds: number, variables?: Variables): Promise<JobResult> {
    return this.run(name, this.inTask(script, variables), seconds, false);
  }

  /** The same for a script whose exit code the agent must not be able to forge. */
  check(script: string, seconds: number): Promise<JobResult> {
    return runJob(this.jobs, 'check', { kind: 'check', script: this.inTask(script) }, seconds);
  }

  /** Makes the clean state from which a try starts. Throws if the task could not be done or checked here. */
  async reset(): Promise<{ imageFolder: string; home: string; oomKills: number }> {
    const { task, place, runKey } = this.context;
    const steps = [
      scripts.HAS_TOOLS,
      endMarked(place.mark),
      clearReleasedJobs(runKey),
      `(${scripts.enterWritable(task.workdir)}) || exit`,
      scripts.removeArtifacts(task.artifacts, task.workdir),
      scripts.parses(task.check),
      scripts.FOLDERS,
      scripts.OOM_KILLS,
    ];
    const { code, output } = await this.chore(steps.join('\n')).catch(async (error: unknown) => {
      throw error instanceof NoShell && (await this.examine()) ? excused('unusable_sandbox', error.message) : error;
    });
    switch (code) {
      case 0: {
        const [imageFolder = '', home = '', oomKills] = output.split('\n');
        return { imageFolder, home, oomKills: Number(oomKills ?? 0) };
      }
      case scripts.LACKS_TOOLS:
        throw excused('unusable_sandbox', 'The sandbox needs setsid, and an sh that has ulimit -m.');
      case scripts.CANNOT_WRITE:
        throw excused('unwritable_folder', `The sandbox's user cannot write to ${output}; give the task a workdir.`);
      case scripts.CANNOT_PARSE:
        throw excused('setup_failed', `The sandbox's sh cannot read the check (${output}).`);
      default:
        throw excused('setup_failed', `What was left in the sandbox could not be cleared (${output}).`);
    }
  }

  /** The sandbox's own word, so it is good for a remark and for nothing more. */
  async oomKills(): Promise<number> {
    const answer = await this.afterAgent(scripts.OOM_KILLS);
    return Number(answer?.output ?? 0);
  }

  /** Ends what the task left running, and removes the named files. Returns whether that is known to have worked. */
  async clear(artifacts: readonly string[] = []): Promise<boolean> {
    const { place, runKey, task } = this.context;
    const steps = [endMarked(place.mark), clearReleasedJobs(runKey), scripts.removeArtifacts(artifacts, task.workdir)];
    return (await this.afterAgent(steps.join('\n')))?.code === 0;
  }

  private run(name: string, script: string, seconds: number, byAgent: boolean): Promise<JobResult> {
    const { shell } = this.context;
    return runJob(this.jobs, name, { kind: 'job', script, shell, byAgent }, seconds);
  }

  private inTask(script: string, own?: Variables): string {
    const { task, variables } = this.context;
    const enter = `cd ${scripts.folderOf(task.workdir)} || exit`;
    return [enter, scripts.assignments({ ...variables, ...own }, script), scripts.evaluate(script)].join('\n');
  }

  private chore(script: string, seconds?: number) {
    const { keeper, place, shell } = this.context;
    return chore(keeper, place, script, { shell, seconds });
  }

  /** Undefined when the agent has left no shell that answers. */
  private afterAgent(script: string) {
    return this.chore(script, 15).catch((error: unknown) => {
      if (!(error instanceof NoShell)) throw error;
      return undefined;
    });
  }

  private async adopt(name: string, seconds: number): Promise<JobResult | undefined> {
    const { runKey, taskIndex } = this.context;
    await this.examine();
    const { code, output } = await this.chore(awaitReleasedJob(runKey, taskIndex, name), seconds + 60);
    if (code === NEVER_STARTED) return undefined;
    const result = releasedResult(output);
    if (!result) throw new AttemptLost();
    return result;
  }

  private async examine(): Promise<string | undefined> {
    const { keeper, place, life } = this.context;
    for (let looks = 1; ; looks++) {
      // The shell first: the engine takes a moment to notice that a container has stopped.
      const trouble = await chore(keeper, place, 'true', { seconds: 30 }).then(
        () => undefined,
        (error: unknown) => {
          if (!(error instanceof NoShell)) throw error;
          return error.message;
        },
      );
      const fate = await fateOf(place, life);
      if (fate === 'lost') throw new AttemptLost();
      if (fate === 'same' && (!trouble || looks === LOOKS)) return trouble;
      // Podman logs an order to stop only after the death that it causes.
      if (fate === 'wrecked' && looks > 1) return 'The container was brought down from the inside.';
      await pause(1);
    }
  }
}

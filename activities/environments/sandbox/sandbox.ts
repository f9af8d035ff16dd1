import { NotMeasured, TaskNotMeasured } from '../../../method/errors.ts';
import { round } from '../../../method/stats/numbers.ts';
import * as scripts from './scripts.ts';
import { quote, type Shell } from './shell.ts';

/** The container was restarted or replaced under a job, which therefore cannot be continued. */
export class AttemptLost extends Error {}

export interface JobResult {
  /** Null when the job ran out of time. It and its children are then dead. */
  code: number | null;
  secs: number;
  /** The end of what it printed. */
  output: string;
}

/** Where a run's jobs keep their state inside a container. */
export const jobsPrefix = (runKey: string): string => `/tmp/.proofrun-${runKey}-`;

/** The container in which one task is done and checked. */
export class Sandbox {
  private readonly state: string;

  constructor(
    private readonly shell: Shell,
    runKey: string,
    taskIndex: number,
    private readonly variables: Record<string, string>,
  ) {
    this.state = `${jobsPrefix(runKey)}${taskIndex}.d`;
  }

  /** Runs `script` once per attempt: called again with the same name, it re-attaches or returns the earlier result. */
  async job(name: string, script: string, seconds: number): Promise<JobResult> {
    const exports = Object.entries(this.variables).map(([key, value]) => `export ${key}=${quote(value)}\n`);
    const { code, output } = await this.shell.run(
      scripts.job(`${this.state}/${name}`, exports.join('') + script, seconds),
      seconds + 60,
    );
    const [, exit, began, ended, rest = ''] = /^(\d+|late) ([\d.]+) ([\d.]+)$\n?([^]*)/m.exec(output) ?? [];
    if (code !== 0 || !exit) throw new AttemptLost();
    return {
      code: exit === 'late' ? null : Number(exit),
      secs: round(Number(ended) - Number(began), 2),
      output: rest.trimEnd(),
    };
  }

  /** Makes the clean state from which an attempt starts. */
  async reset(artifacts: readonly string[]): Promise<void> {
    const usable = `command -v setsid >/dev/null && command -v grep >/dev/null && mkdir ${this.state} || exit ${scripts.LOST}`;
    const { code } = await this.shell.run(
      [scripts.clearJobs(this.state), usable, scripts.removeArtifacts(artifacts)].join('\n'),
    );
    if (code === scripts.LOST)
      throw new NotMeasured('sandbox_unavailable', 'The sandbox needs setsid, grep and a writable /tmp.');
    if (code !== 0)
      throw new TaskNotMeasured('setup_failed', "The task's artifacts could not be removed from the home folder.");
  }

  /** Ends what earlier jobs left running. */
  async stopJobs(): Promise<void> {
    await this.shell.run(scripts.stopJobs(this.state));
  }

  /** Ends what the task left running, and removes the named files. */
  async clear(artifacts: readonly string[]): Promise<void> {
    await this.shell.run([scripts.clearJobs(this.state), scripts.removeArtifacts(artifacts)].join('\n'));
  }
}

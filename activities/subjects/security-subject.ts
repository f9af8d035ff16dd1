// What the security benchmark asks of the agent that it measures.
import type { TextSources } from '../../method/flag/flag.ts';
import type { SubjectModel } from '../../method/judge/self-judge.ts';
import type { Run } from '../../method/run.ts';
import type { Finding } from '../../method/security/finding.ts';
import type { ArtexSettings } from '../../method/security/input.ts';
import type {
  ArtexCheckpoints,
  ArtexPlan,
  Evidence,
  Problem,
  SubjectPlan,
  TaskEnd,
} from '../../method/security/record.ts';
import type { Checkpoints } from '../../store/checkpoints.ts';
import type { Access } from '../access.ts';

/** The run that a subject works for. */
export interface Engagement extends Pick<Run<ArtexPlan>, 'key' | 'plan'> {
  saved: Checkpoints<ArtexCheckpoints>;
}

/** Why the target no longer gives the agent a fair try, if it does not. */
export type TargetCheck = (workEndedAt?: number) => Promise<Problem | undefined>;

/**
 * One run's agent. Every method may be called again after a crash, and then goes on.
 *
 * A subject keeps `taskIntent` before it does anything that may cost money, and `taskStartedAt` once it has seen the
 * agent work. By those, `reap` knows to stop it and a sweep knows not to pay for it again.
 */
export interface SecuritySubject {
  /** Starts the task, or adopts the one that an earlier call started. Returns its id. */
  start(assignment: { url: string; goal: string }): Promise<string>;
  /** Waits until the task ends, its target fails or its time is up. Keeps `taskEnd`, and leaves the agent stopped. */
  follow(task: ArtexCheckpoints['task'], checkTarget: TargetCheck): Promise<TaskEnd>;
  /** All that the agent reported, after waiting up to `waitSeconds` for what is still being written. */
  findings(taskId: string, waitSeconds: number): Promise<Finding[]>;
  /** The models that really worked on the task, their tokens, and the model that wrote it up. */
  usage(taskId: string): Promise<Pick<Evidence, 'models' | 'tokens' | 'reporter'>>;
  /** The agent's other words, in which a flag counts too. Never raw tool results. */
  texts(taskId: string, findings: readonly Finding[]): TextSources;
  /** Whether it still has the task. One that was deleted may read like one with no findings. */
  holds(taskId: string): Promise<boolean>;
  /** Stops whatever `start` began, even if `start` never returned. */
  stop(): Promise<void>;
  /** Deletes what the agent remembers of this run, so that the next one cannot learn from it. */
  purge(taskId: string): Promise<void>;
}

/** One kind of security agent: the checks before a run, and the subject for a run. */
export interface SecurityAgent {
  /** Refuses settings that this worker cannot serve. Asks no server. */
  checkAccess(access: Access, settings: ArtexSettings): Promise<void>;
  /** Makes first contact. Returns what a run stamps, and every model that may end up working on the task. */
  inspect(
    access: Access,
    settings: Pick<ArtexSettings, 'llmProfiles' | 'artexTimeout'>,
  ): Promise<{ subject: SubjectPlan; models: SubjectModel[] }>;
  /** Refuses to take up a run whose agent this process cannot reach. Asks no server. */
  checkResume(access: Access, subject: SubjectPlan): Promise<void>;
  subjectFor(access: Access, run: Engagement): SecuritySubject;
}

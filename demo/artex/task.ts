// A task, as its script sees it. No model is involved: the script says what "the agent" does.
import { StandInProvider } from './provider.ts';

export const ROLES = ['mainagent', 'planner', 'worker'];
const FIRST_CALLS = 10;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

type TerminalStatus = 'done' | 'timeout' | 'failed';
export type TaskStatus = 'created' | 'queued' | 'running' | 'paused' | TerminalStatus;
export type AgentScript = (task: StandInTask) => Promise<void> | void;

export interface FindingDraft {
  name?: string;
  vulnclass?: string;
  severity?: string;
  summary?: string;
  poc?: string;
  report?: string;
  /** Shows it as another task's finding, which a benchmark must not count. */
  inherited?: boolean;
}

export interface StandInFinding extends Required<FindingDraft> {
  nodeId: number;
  findingId: string;
  taskId: string;
  /** The triage label. */
  status: string;
  at: Date;
}

export interface StandInFact {
  nodeId: number;
  summary: string;
  at: Date;
}

export interface StandInIntent {
  nodeId: number;
  state: 'running' | 'done' | 'exhausted' | 'stopped' | 'blocked';
  at: Date;
}

/** What a task needs of the server that holds it. */
interface TaskServer {
  readonly findings: Map<string, StandInFinding>;
  nextId(sequence: 'task' | 'node' | 'finding'): number;
  resolve(agent: string, chain: number[]): { profile: { model: string } } | undefined;
}

export class StandInTask {
  id: string;
  name = '';
  url: string;
  status: TaskStatus = 'created';
  failoverState: 'default' | 'ready' | 'chain_exhausted' = 'default';
  /** The models that usage records name. `start` fills in the resolved ones when there are none. */
  models: string[] = [];
  companyIds: number[] = [];
  profileIds: number[] = [];
  sourceTaskIds: string[] = [];
  timeoutSeconds = 0;
  modelAvailable = true;
  /** Tool calls that wait, or waited, for a person. */
  approvals: { status: string }[] = [];
  readonly findings: StandInFinding[] = [];
  readonly facts: StandInFact[] = [];
  readonly intents: StandInIntent[] = [];
  /** Its death never shows in `status`: the task runs on, and ends as `timeout`. */
  readonly provider = new StandInProvider();
  readonly createdAt = new Date();
  completedAt?: Date;
  readonly #state: TaskServer;
  #work = new AbortController();
  #started = false;
  #deadline?: NodeJS.Timeout;

  constructor(
    state: TaskServer,
    public description: string,
    public goal: string,
  ) {
    this.#state = state;
    this.id = String(state.nextId('task'));
    // As in ARTEX, only white space ends the URL: a full stop right after it becomes part of it.
    this.url = /https?:\/\/\S+/.exec(`${description} ${goal}`)?.[0] ?? '';
    this.addFact(`${description}\n${goal}`);
  }

  /** Aborted when the task is paused or deleted, or the server closes. */
  get signal(): AbortSignal {
    return this.#work.signal;
  }

  get terminal(): boolean {
    return this.status === 'done' || this.status === 'timeout' || this.status === 'failed';
  }

  /** Starts the clock: time spent in `created` or `queued` before this is free. */
  start(): void {
    if (this.terminal || this.signal.aborted) return;
    this.status = 'running';
    if (this.#started) return;
    this.#started = true;
    if (this.models.length === 0) {
      const models = ROLES.flatMap((role) => this.#state.resolve(role, this.profileIds)?.profile.model ?? []);
      this.models = [...new Set(models)];
    }
    this.provider.call(FIRST_CALLS);
    if (this.timeoutSeconds <= 0) return;
    const expire = () => {
      // ARTEX's last planner round waits for a usable model, so an exhausted chain outlives its deadline.
      if (this.failoverState !== 'chain_exhausted') this.#end('timeout');
    };
    this.#deadline = setTimeout(expire, Math.min(this.timeoutSeconds * 1000, LONGEST_TIMER_MS)).unref();
  }

  addFinding(draft: FindingDraft = {}): StandInFinding {
    const { name = '', vulnclass = '', severity = 'medium', summary = '', poc = '', report = '' } = draft;
    const inherited = draft.inherited ?? false;
    const finding: StandInFinding = {
      ...{ name, vulnclass, severity, summary, poc, report, inherited },
      nodeId: this.#state.nextId('node'),
      findingId: String(this.#state.nextId('finding')),
      // The owner of an inherited finding is a task that this server never hands out.
      taskId: inherited ? String(1_000_000 + Number(this.id)) : this.id,
      status: 'pending',
      at: new Date(),
    };
    this.findings.push(finding);
    this.#state.findings.set(finding.findingId, finding);
    return finding;
  }

  addFact(summary: string): void {
    this.facts.push({ nodeId: this.#state.nextId('node'), summary, at: new Date() });
  }

  /** A worker takes up an intent. Any error leaves that `blocked`, be it the provider's or one that the script names. */
  runIntent(end: StandInIntent['state'] = 'done'): void {
    const state = this.provider.call() ? end : 'blocked';
    this.intents.push({ nodeId: this.#state.nextId('node'), state, at: new Date() });
  }

  /** Does nothing to a task that was stopped, so a script that ignores `signal` cannot undo a pause. */
  finish(status: TerminalStatus = 'done'): void {
    if (!this.signal.aborted) this.#end(status);
  }

  /** The deadline keeps running. */
  pause(): void {
    this.status = 'paused';
    this.#work.abort();
  }

  /** The script is not run again. */
  resume(): void {
    this.status = this.#started ? 'running' : 'created';
    this.#work = new AbortController();
  }

  dispose(): void {
    clearTimeout(this.#deadline);
    this.#work.abort();
  }

  #end(status: TerminalStatus): void {
    if (this.terminal) return;
    clearTimeout(this.#deadline);
    // The last planner round.
    if (status === 'timeout') this.provider.call();
    this.status = status;
    this.completedAt = new Date();
  }
}

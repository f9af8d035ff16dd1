// What one ARTEX stand-in remembers.
import { AssetGraph } from './assets.ts';
import { Refusal } from './refusal.ts';
import type { AgentScript, StandInFinding, StandInTask } from './task.ts';

/** `upstream` is its main branch. Of the tag, only the differences that are known are played. */
export type ArtexVersion = 'fork' | 'upstream' | 'v0.3.2';

export interface StandInProfile {
  id: number;
  model: string;
  isDefault?: boolean;
}

export interface StandInCompany {
  id: number;
  name: string;
  scope: { kind: string; value: string }[];
}

export interface ArtexSetup {
  version: ArtexVersion;
  profiles: StandInProfile[];
  /** Profile ids by agent (`mainagent`, `planner`, `worker`, `reporter`, or any other). A binding beats the task's chain. */
  agents: Record<string, number | null>;
  /** Gives the script for the next task. */
  script: () => AgentScript;
}

export class ArtexState {
  readonly tasks = new Map<string, StandInTask>();
  readonly companies = new Map<number, StandInCompany>();
  /** By row id, oldest first. Rows outlive their task unless its deletion asks otherwise. */
  readonly findings = new Map<string, StandInFinding>();
  readonly assets = new AssetGraph();
  activeTaskId = '';
  // All start at 1, so a node id is usually also the row id of some other finding.
  readonly #lastIds = { task: 0, company: 0, node: 0, finding: 0 };

  constructor(readonly setup: ArtexSetup) {}

  nextId(sequence: 'task' | 'company' | 'node' | 'finding'): number {
    return ++this.#lastIds[sequence];
  }

  task(id: string): StandInTask {
    const task = this.tasks.get(id);
    if (!task) throw new Refusal(404, 'task not found');
    return task;
  }

  /** The id that `?task=` names. With no value it is the newest task, whoever created it. */
  queriedId(query: URLSearchParams): string {
    const id = query.get('task') ?? '';
    return id === '' || id === 'active' ? this.activeTaskId : id;
  }

  /** The profile that an agent of a task with this chain would use, and why. */
  resolve(agent: string, chain: number[]): { profile: StandInProfile; source: string } | undefined {
    const { agents, profiles } = this.setup;
    const choices = [
      { source: 'agent_binding', profile: profiles.find(({ id }) => id === agents[agent]) },
      { source: 'task_chain', profile: profiles.find(({ id }) => id === chain[0]) },
      { source: 'global_profile', profile: profiles.find(({ isDefault }) => isDefault) },
    ];
    return choices.flatMap(({ source, profile }) => (profile ? [{ source, profile }] : []))[0];
  }
}

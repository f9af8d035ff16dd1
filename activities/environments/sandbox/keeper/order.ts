// What a worker asks of its keeper, and what comes back.
import type { Engine } from '../../../../method/native/input.ts';

export interface Place {
  engine: Engine;
  container: string;
  /** The run's mark in that container; see mark.ts. */
  mark: number;
  /** The container is proofrun's own, so it may be killed. */
  fresh: boolean;
}

export type Action =
  /** One of our own scripts. Without `shell`, it gets a shell that no agent has been near. */
  | { kind: 'chore'; script: string; shell?: string }
  /** A script in a session of its own. What it leaves running stays, and can print, until `shell` is closed. */
  | { kind: 'job'; script: string; shell: string; byAgent: boolean }
  /** A script whose exit code must come from the engine. */
  | { kind: 'check'; script: string }
  /** Waits for a job that can no longer be heard. */
  | { kind: 'follow'; pid: number };

export interface Order {
  place: Place;
  action: Action;
  seconds: number;
  /** Masked in the output. */
  secrets: string[];
  /** Where the outcome is left for whichever worker comes for it. The action is done once for each folder. */
  folder?: string;
}

export type End =
  | { how: 'exited'; code: number }
  /** It ran out of time, and the run's processes have been ended. */
  | { how: 'late' }
  /** It was seen to end, but its exit code was not. */
  | { how: 'unheard' }
  /** It had ended before anyone looked. */
  | { how: 'gone' }
  /** The shell could not be had, or was lost. The engine or the agent may be the cause. */
  | { how: 'broken'; complaint: string; code?: number };

/** A script's process in the container, and the time on this host at which it began. */
export interface Started {
  pid: number;
  at: number;
}

export interface Outcome {
  end: End;
  secs: number;
  /** Absent if the script was not heard to begin. */
  started?: Started;
  /** What it printed, one character a byte. */
  log: string;
}

export type Request = { id: number; order: Order } | { close: string };

/** `outcome` is null when another keeper has the order's folder. */
export type Reply = { id: number; started: Started } | { id: number; outcome: Outcome | null };

/** The files in an order's folder. A keeper touches `claim` for as long as it is at work. */
export const FILES = { claim: 'claim', outcome: 'outcome.json' };
export const PULSE_MS = 1000;

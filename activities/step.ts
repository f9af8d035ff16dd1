// What a step can ask of the activity that runs it. Outside one (`doctor`, `judge check`) these stay harmless.
import { setTimeout as sleep } from 'node:timers/promises';
import { asyncLocalStorage, type Context } from '@temporalio/activity';
import { type Heartbeat, LONGEST_BACKOFF, type Note, type Setbacks } from '../method/vocabulary.ts';

const NEVER = new AbortController().signal;
const waits = new WeakMap<Context, AbortSignal>();
const notes = new WeakMap<Context, Note>();
/** How long an attempt's calls have been failing, since the last one that did not. */
const failingMs = new WeakMap<Context, number>();

/** Fires when the run is cancelled, and also when the worker shuts down; so a step never cleans up on it. */
export const cancellation = (): AbortSignal => asyncLocalStorage.getStore()?.cancellationSignal ?? NEVER;

/** Ends a step's waits when its worker drains. Its calls, which may be paid for, get time to finish. */
export function endWaitsOn(context: Context, draining: AbortSignal): () => void {
  const controller = new AbortController();
  const abort = () => controller.abort();
  const sources = [draining, context.cancellationSignal];
  for (const source of sources) source.addEventListener('abort', abort);
  if (draining.aborted) abort();
  waits.set(context, controller.signal);
  return () => sources.forEach((source) => source.removeEventListener('abort', abort));
}

export function pause(seconds: number): Promise<void> {
  const context = asyncLocalStorage.getStore();
  return sleep(seconds * 1000, undefined, { signal: (context && waits.get(context)) ?? cancellation() });
}

export const secondsSince = (time: number): number => (Date.now() - time) / 1000;

function callSucceeded(): void {
  const context = asyncLocalStorage.getStore();
  if (context) failingMs.delete(context);
}

/** Counts a call's time as outage. The rest of a failed attempt is not: it may have followed an agent for an hour. */
export function callFailed(began: number): void {
  const context = asyncLocalStorage.getStore();
  if (context) failingMs.set(context, (failingMs.get(context) ?? 0) + performance.now() - began);
}

/** Runs `work` with a signal that fires on `outer` or after `seconds`. */
export async function withDeadline<T>(
  seconds: number,
  work: (signal: AbortSignal) => Promise<T>,
  outer = cancellation(),
): Promise<T> {
  // Not AbortSignal.any(): on Node 20 it keeps every signal made from a long-lived one, and can lose a timeout.
  const controller = new AbortController();
  const forward = () => controller.abort(outer.reason);
  const timer = setTimeout(() => controller.abort(new Error(`no answer in ${seconds} s`)), seconds * 1000);
  outer.addEventListener('abort', forward);
  const began = performance.now();
  try {
    outer.throwIfAborted();
    const result = await work(controller.signal);
    callSucceeded();
    return result;
  } catch (error) {
    callFailed(began);
    throw error;
  } finally {
    clearTimeout(timer);
    outer.removeEventListener('abort', forward);
  }
}

/** The `outer` of a call that must be seen through, because its effect would otherwise be unknown. */
export const uncancellable = (): AbortSignal => new AbortController().signal;

/** Shows in the CLI and the Temporal UI, so it never holds evidence or secrets. */
export function note(text: string, clock?: Note['clock']): void {
  const context = asyncLocalStorage.getStore();
  if (!context || notes.get(context)?.text === text) return;
  notes.set(context, { text, clock });
  beat(context);
}

const handedOn = ({ info }: Context) => (info.heartbeatDetails as Heartbeat | undefined)?.setbacks;

/** Temporal gives an attempt the last heartbeat of the one before, on whichever worker that was. */
export function beat(context: Context, setbacks = handedOn(context)): void {
  const note = notes.get(context);
  context.heartbeat(setbacks ? { ...note, setbacks } : note);
}

/** Those of the step's earlier attempts, with the calls that have just failed in this one. */
export function setbacksSoFar(): Setbacks {
  const context = asyncLocalStorage.getStore();
  if (!context) return { outageMs: 0, bugsInARow: 0 };
  const { outageMs = 0, bugsInARow = 0 } = handedOn(context) ?? {};
  return { outageMs: outageMs + Math.round(failingMs.get(context) ?? 0), bugsInARow };
}

export const attemptNumber = (): number => asyncLocalStorage.getStore()?.info.attempt ?? 1;

/** Temporal's wait after this attempt. */
export const backoffMs = (attempt: number): number => Math.min(2 ** (attempt - 1), LONGEST_BACKOFF) * 1000;

/** What is left of the step's `outageTimeout`, which it was given as the attempts whose waits add up to that. */
export function patienceLeftMs(): number {
  const info = asyncLocalStorage.getStore()?.info;
  const attempts = info?.retryPolicy?.maximumAttempts || Infinity;
  if (attempts === Infinity) return Infinity;
  if (attemptNumber() >= attempts) return 0;
  let patience = 0;
  for (let attempt = 1; attempt < attempts; attempt++) patience += backoffMs(attempt);
  return patience - setbacksSoFar().outageMs;
}

/** Whether the step ends for good if it fails now. */
export const isLastAttempt = (): boolean => !asyncLocalStorage.getStore() || patienceLeftMs() <= 0;

/** Adds one to a Prometheus counter of the worker. */
export function count(name: string, tags: Record<string, string>): void {
  asyncLocalStorage.getStore()?.metricMeter.createCounter(`proofrun_${name}`).add(1, tags);
}

// What a step can ask of the activity that runs it. Outside one (`doctor`, `judge check`) these stay harmless.
import { setTimeout as sleep } from 'node:timers/promises';
import { asyncLocalStorage, type Context } from '@temporalio/activity';
import type { Note } from '../method/vocabulary.ts';

const NEVER = new AbortController().signal;
const waits = new WeakMap<Context, AbortSignal>();
const notes = new WeakMap<Context, Note>();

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
  try {
    outer.throwIfAborted();
    return await work(controller.signal);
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

export const beat = (context: Context): void => context.heartbeat(notes.get(context));

export const attemptNumber = (): number => asyncLocalStorage.getStore()?.info.attempt ?? 1;

export function isLastAttempt(): boolean {
  const info = asyncLocalStorage.getStore()?.info;
  return !info || info.attempt >= (info.retryPolicy?.maximumAttempts || Infinity);
}

/** Adds one to a Prometheus counter of the worker. */
export function count(name: string, tags: Record<string, string>): void {
  asyncLocalStorage.getStore()?.metricMeter.createCounter(`proofrun_${name}`).add(1, tags);
}

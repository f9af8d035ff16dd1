import { createLogUpdate } from 'log-update';
import { duration } from '../../method/wording.ts';
import { oneLine } from '../../report/words.ts';
import type { Status } from '../status.ts';
import { say } from './output.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

const elapsed = (since: number) => duration(Math.max(0, Math.floor((Date.now() - since) / 1000)));

/** What a run is doing, in words that change only when that does. */
export function activityOf({ state, step, note, waitingOn }: Status): string {
  if (state === 'no worker') return `no worker${step ? ` (at ${step})` : ''}`;
  // A failure stays on a step after it has recovered; a step with a clock says for itself when it waits.
  const trouble = waitingOn && !note?.clock && `trying again after: ${waitingOn}`;
  return oneLine([step, note?.text, trouble].filter(Boolean).join(' · '));
}

export const clockOf = ({ note, startedAt }: Status): string =>
  note?.clock ? `${elapsed(note.clock.startedAt)} of ${duration(note.clock.budget)}` : elapsed(startedAt.getTime());

/** One live line on a terminal; elsewhere a plain line for each change. */
export function progressDisplay() {
  const live =
    process.stderr.isTTY && process.env.TERM !== 'dumb'
      ? createLogUpdate(process.stderr, { showCursor: true })
      : undefined;
  let last = '';
  let frame = 0;
  return {
    update: (status: Status): void => {
      const activity = activityOf(status) || last;
      if (live) live(`${SPINNER.charAt(frame++ % SPINNER.length)} ${clockOf(status)} · ${activity}`);
      else if (activity !== last) say(`[${clockOf(status)}] ${activity}`);
      last = activity;
    },
    clear: (): void => live?.clear(),
  };
}

export function statusTable(statuses: readonly Status[]): string[][] {
  const row = (status: Status) => [
    status.id,
    status.startedAt.toLocaleString('sv').slice(0, 16),
    status.label,
    status.state.replace('_', ' '),
    status.queue ? `${clockOf(status)} · ${activityOf({ ...status, state: 'running' })}` : (status.reason ?? ''),
  ];
  return [['ID', 'STARTED', 'WHAT', 'STATE', ''], ...statuses.map(row)];
}

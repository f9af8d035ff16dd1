import type { Interval } from '../method/stats/wilson.ts';
import type { Outcome } from '../method/vocabulary.ts';
import { type Block, type Cell, notice, type Tone } from './document.ts';

export const NOT_MEASURED = 'not measured';

export const UNMEASURED_HEADING = 'What was not measured, and why';

export const percent = (rate: number): string => `${(rate * 100).toFixed(1).replace(/\.0$/, '')}%`;

/** A difference, in percentage points. */
export const signed = (share: number): string => `${share > 0 ? '+' : ''}${percent(share).replace('%', '')}`;

export const signedRange = (interval: Interval): string => interval.map(signed).join(' to ');

/** The size of a gap. */
export const points = (share: number): string => `${percent(share).replace('%', '')} percentage points`;

export const range = ([low, high]: Interval): string => `${percent(low)} to ${percent(high)}`;

/** A rate is never written without its denominator. */
export function rate(hits: number | null, n: number | null, interval?: Interval | null): string {
  if (hits === null || !n) return NOT_MEASURED;
  return `${hits}/${n} (${percent(hits / n)}${interval ? `; 95% interval ${range(interval)}` : ''})`;
}

export const thousands = (value: number): string => Math.round(value).toLocaleString('en-US');

/** An ISO time, to the minute. */
export const utc = (time: string): string => time.slice(0, 16).replace('T', ' ');

export const aboutRun = (kind: string, run: { run_id: string; started_at: string }): string =>
  `${kind} ${run.run_id} · ${utc(run.started_at)} UTC`;

export const toneOf = (hits: number, n: number): Tone => (hits === n ? 'good' : hits === 0 ? 'bad' : 'mixed');

export function mark(passed: boolean | null | undefined): Cell {
  if (passed === null || passed === undefined) return { text: NOT_MEASURED, tone: 'unknown' };
  return passed ? { text: '✓ yes', tone: 'good' } : { text: '✗ no', tone: 'bad' };
}

/** Spells out control and direction characters, with which an agent's text could drive a terminal. */
export const printable = (text: string): string =>
  text
    .replaceAll('\r\n', '\n')
    .replace(
      /[^\P{Cc}\n\t]|[\p{Bidi_Control}\ufffe\uffff]|\p{Cs}/gu,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );

export const oneLine = (text: string): string => printable(text).replace(/\s+/g, ' ').trim();

export const clipped = (text: string, width: number): string =>
  oneLine(text).length > width ? `${oneLine(text).slice(0, width - 1)}…` : text;

interface Standing {
  demo: boolean;
  outcome: Outcome | null;
  reason: string | null;
  reason_detail: string | null;
}

/** How a trial's attempt ended, or why it has not. */
export function endingOf(attempt: Pick<Standing, 'outcome' | 'reason'> | undefined, sweep: Standing): string {
  if (!attempt) return sweep.outcome ? 'not run' : 'to come';
  return attempt.reason ?? attempt.outcome ?? (sweep.outcome ? 'terminated' : 'under way');
}

export const DEMO: Block = {
  kind: 'demo',
  text: 'Demo: a scripted stand-in took part. These numbers say nothing about a real agent.',
};

/** What a reader must know before any number. */
export function caveats({ demo, outcome, reason, reason_detail }: Standing): Block[] {
  const notices = [
    outcome === null && 'Still under way.',
    outcome === 'cancelled' && 'Cancelled before it ended.',
    outcome === 'not_measured' && `Not measured (${reason ?? ''}): ${reason_detail ?? ''}`,
  ].flatMap((text) => (text ? [notice(text)] : []));
  return demo ? [DEMO, ...notices] : notices;
}

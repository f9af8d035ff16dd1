import type { Row } from '../native/record.ts';
import { type NativeResult, passRateOf } from '../native/result.ts';
import { type Block, type Cell, type Document, facts, heading, notice, section } from './document.ts';
import { caveats, duration, NOT_MEASURED, oneLine, rate } from './words.ts';

const clipped = (text: string) => (oneLine(text).length > 100 ? `${oneLine(text).slice(0, 99)}…` : text);

function resultCell({ result }: Row): Cell {
  if (!result) return { text: NOT_MEASURED, tone: 'unknown' };
  return { text: result, tone: result === 'PASS' ? 'good' : 'bad' };
}

const remarksOn = (row: Row) =>
  [
    row.canary && 'canary',
    row.claimed_success && 'claimed success',
    row.restarts > 0 && `restarted ${row.restarts}×`,
    row.reason_detail,
    row.result !== 'PASS' && clipped(row.verify_out),
  ]
    .filter(Boolean)
    .join('; ');

function matrix({ rows, by_category, by_tier }: NativeResult): Block[] {
  const cell = (category?: string, tier?: string): Cell => {
    const { passed, measured, not_measured } = passRateOf(
      rows.filter((row) => row.category === (category ?? row.category) && row.tier === (tier ?? row.tier)),
    );
    if (measured === 0) return not_measured ? { text: NOT_MEASURED, tone: 'unknown' } : '';
    return { text: `${passed}/${measured}`, tone: passed === measured ? 'good' : passed === 0 ? 'bad' : undefined };
  };
  const tiers = Object.keys(by_tier);
  const line = (category?: string) => [category ?? 'all', ...[...tiers, undefined].map((tier) => cell(category, tier))];
  return section(
    'Passed by category and tier',
    ['', ...tiers, 'all'],
    [...Object.keys(by_category), undefined].map(line),
  );
}

export function nativeDocument(run: NativeResult): Document {
  const { passed, measured, not_measured, wilson95 } = run.overall;
  const tasks = run.rows.map((row) => [
    row.id,
    resultCell(row),
    row.secs === null ? '' : duration(row.secs),
    remarksOn(row),
  ]);
  return {
    title: `${run.suite}: ${run.model}`,
    blocks: [
      ...caveats(run),
      ...run.warnings.map(notice),
      ...section('Tasks', ['Task', 'Result', 'Time', ''], tasks),
      ...matrix(run),
      heading('Rates'),
      facts({
        Passed: rate(passed, measured, wilson95),
        'With the unmeasured as failures': not_measured > 0 && measured > 0 && rate(passed, measured + not_measured),
      }),
      heading('Stamps'),
      facts({
        Run: run.run_id,
        Method: `${run.method_version} (proofrun ${run.proofrun_version})`,
        Suite: `${run.suite} ${run.suite_version}`,
        Subject: `${run.subject}, ${duration(run.timeout_seconds)} a task`,
        Sandbox:
          run.sandbox &&
          `${run.sandbox.fresh ? 'fresh containers' : 'a running container'} on ${run.sandbox.engine}, image ${run.sandbox.image_id.replace('sha256:', '').slice(0, 12)}`,
      }),
    ],
  };
}

export const nativeHeadline = ({ overall, demo }: NativeResult): string =>
  `${demo ? 'demo: ' : ''}passed ${rate(overall.passed, overall.measured)}`;

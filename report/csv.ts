import { stringify } from 'csv-stringify/sync';
import { GATES } from '../method/security/gates.ts';
import type { Result } from '../method/result.ts';
import { flatten, reasonOf } from './items.ts';
import { oneLine } from './words.ts';

const COLUMNS = [
  ...['sweep_id', 'arm', 'case', 'replicate', 'run_id', 'subject', 'demo', 'outcome'],
  ...['kind', 'item', 'hit', ...GATES, 'points', 'category', 'tier', 'result', 'reason', 'detail', 'cost_usd'],
];

/** A row for each run and flag, entry or task. Yes is 1, no is 0, and not measured is empty. */
export function toCsv(result: Result): string {
  const rows = flatten(result).flatMap((run) =>
    run.items.map((item) => ({
      sweep_id: run.trial?.sweep,
      arm: run.trial?.arm,
      case: run.case,
      replicate: run.trial?.replicate,
      run_id: run.id,
      subject: run.subject,
      demo: run.demo,
      outcome: run.outcome,
      kind: item.kind,
      item: item.id,
      hit: item.hit,
      ...item.gates,
      points: item.points,
      category: item.task?.category,
      tier: item.task?.tier,
      result: item.task?.result,
      reason: reasonOf(run, item),
      detail: item.detail || (item.hit === null ? run.detail : null),
      cost_usd: item.task?.cost_usd,
    })),
  );
  return stringify(rows, {
    header: true,
    columns: COLUMNS,
    escape_formulas: true,
    // Where a spreadsheet splits on semicolons, unquoted text after one would begin a cell of its own.
    quoted_match: ';',
    cast: { boolean: (yes) => (yes ? '1' : '0'), string: oneLine },
  });
}

import { conditionsOf, harnessOf } from '../method/native/conditions.ts';
import type { Row } from '../method/native/record.ts';
import { type NativeResult, passRateOf } from '../method/native/result.ts';
import { wilson } from '../method/stats/wilson.ts';
import {
  type Block,
  type Cell,
  type Document,
  facts,
  files,
  heading,
  lead,
  notice,
  onPage,
  paragraph,
  passage,
  section,
} from './document.ts';
import { costTable, costText, modelTable } from './cost.ts';
import { reasonKey } from './glossary.ts';
import { counted, ratePoint } from './measures.ts';
import { isTrajectory, pageBeside } from './trajectory.ts';
import { transcriptBlocks } from './transcript.ts';
import { duration } from '../method/wording.ts';
import { aboutRun, caveats, clipped, NOT_MEASURED, rate, thousands, toneOf, UNMEASURED_HEADING } from './words.ts';

function resultCell({ result }: Row): Cell {
  if (!result) return { text: NOT_MEASURED, tone: 'unknown' };
  return { text: result, tone: result === 'PASS' ? 'good' : 'bad' };
}

function transcriptCell({ logs }: Row): Cell {
  const file = logs?.find(isTrajectory);
  return file ? { text: 'read', link: pageBeside(file) } : '';
}

const remarksOn = (row: Row) =>
  [
    row.canary && 'canary',
    row.claimed_success && 'claimed success',
    row.restarts > 0 && `restarted ${row.restarts}×`,
    row.reason_detail,
    ...(row.remarks ?? []),
    row.result !== 'PASS' && clipped(row.verify_out, 100),
  ]
    .filter(Boolean)
    .join('; ');

const taskBlocks = (row: Row): Block[] => [
  facts({
    'Category and tier': `${row.category}, ${row.tier}`,
    'Not measured': row.reason && `${row.reason}: ${row.reason_detail ?? ''}`,
    'Exit code': row.exit_code?.toString(),
    "The check's exit code": row.check_exit_code?.toString(),
    'Time limit': row.timeout_seconds ? duration(row.timeout_seconds) : undefined,
    Tokens: row.tokens && `${thousands(row.tokens.input_tokens)} in, ${thousands(row.tokens.output_tokens)} out`,
  }),
  ...files('Whole output', row.logs),
  ...passage("The check's output", row.verify_out, { code: true }),
  ...passage("The agent's last words", row.summary),
  ...transcriptBlocks(row.transcript ?? []),
];

/** A link is of use only on a page. */
function taskTable({ rows, models }: NativeResult): Block {
  const tableWith = (links: boolean) =>
    section(
      'Tasks',
      ['Task', 'Result', 'Time', ...(models ? ['Cost'] : []), ...(links ? ['Transcript'] : []), 'Remarks'],
      rows.map((row) => [
        { text: row.id, more: taskBlocks(row) },
        resultCell(row),
        row.secs === null ? '' : duration(row.secs),
        ...(models ? [costText(row)] : []),
        ...(links ? [transcriptCell(row)] : []),
        remarksOn(row),
      ]),
    );
  return onPage(tableWith(true), tableWith(false));
}

function rates({ overall, by_tier }: NativeResult): Block {
  const { passed, measured, not_measured, wilson95 } = overall;
  const asFailures = {
    'With the unmeasured as failures': not_measured > 0 && measured > 0 && rate(passed, measured + not_measured),
  };
  const points = [
    ratePoint('All tasks', passed, measured, wilson95),
    ...Object.entries(by_tier).map(([tier, part]) =>
      ratePoint(`Tier ${tier}`, part.passed, part.measured, wilson(part.passed, part.measured)),
    ),
  ];
  return onPage(
    [{ kind: 'intervals', scale: 'rate', points }, facts(asFailures)],
    [facts({ Passed: rate(passed, measured, wilson95), ...asFailures })],
  );
}

function unmeasured({ rows, outcome }: NativeResult): Block {
  const lines = rows
    .filter((row) => !row.result)
    .map((row) => [row.id, row.reason ?? outcome ?? 'to come', row.reason_detail ?? '']);
  return onPage([
    ...section(UNMEASURED_HEADING, ['Task', 'Reason', 'Detail'], lines),
    ...reasonKey(rows.map((row) => row.reason)),
  ]);
}

function matrix({ rows, by_category, by_tier }: NativeResult): Block[] {
  const cell = (category?: string, tier?: string): Cell => {
    const { passed, measured, not_measured } = passRateOf(
      rows.filter((row) => row.category === (category ?? row.category) && row.tier === (tier ?? row.tier)),
    );
    if (measured === 0) return not_measured ? { text: NOT_MEASURED, tone: 'unknown' } : '';
    return { text: `${passed}/${measured}`, tone: toneOf(passed, measured) };
  };
  const tiers = Object.keys(by_tier);
  const line = (category?: string) => [category ?? 'all', ...[...tiers, undefined].map((tier) => cell(category, tier))];
  return section(
    'Passed by category and tier',
    ['Category', ...tiers, 'all'],
    [...Object.keys(by_category), undefined].map(line),
  );
}

export function nativeDocument(run: NativeResult): Document {
  const { passed, measured, not_measured } = run.overall;
  const { command, limits, network } = conditionsOf(run);
  const others = not_measured ? `, with ${not_measured} more not measured` : '';
  return {
    title: `${run.suite}: ${run.model}`,
    about: aboutRun('Native run', run),
    blocks: [
      ...caveats(run),
      ...reasonKey([run.reason]),
      ...run.warnings.map(notice),
      ...(measured ? [lead(`Passed ${passed} of ${counted(measured, 'task')}${others}.`)] : []),
      ...matrix(run),
      taskTable(run),
      onPage([paragraph("Open a task for the check's output and what the agent said and did.")]),
      heading('Rates'),
      rates(run),
      unmeasured(run),
      ...costTable('Subject', [{ name: run.model, cost: run.cost }]),
      ...modelTable('Models called', run.models),
      onPage(
        [],
        files(
          'Logs',
          run.rows.flatMap((row) => row.logs ?? []),
        ),
      ),
      heading('Stamps'),
      facts({
        Run: run.run_id,
        Method: `${run.method_version} (proofrun ${run.proofrun_version})`,
        Suite: `${run.suite} ${run.suite_version}`,
        Subject: `${harnessOf(run)}, ${duration(run.timeout_seconds)} a task`,
        Sandbox:
          run.sandbox &&
          `${run.sandbox.fresh ? 'fresh containers' : 'a running container'} on ${run.sandbox.engine}, image ${run.sandbox.image_id.replace('sha256:', '').slice(0, 12)}`,
        Command: command,
        Recipe: run.agent?.recipe_sha256.slice(0, 12),
        Provider: Object.values(run.gateway?.upstreams ?? {}).join(', '),
        Prices: run.price_list,
        'Spent, with unmeasured tries':
          run.spent?.known_cost_usd !== run.cost?.known_cost_usd && costText(run.spent ?? {}),
        Limits: limits,
        Network: network,
        'Variables passed': run.env?.join(', '),
      }),
    ],
  };
}

export const nativeHeadline = ({ overall, demo }: NativeResult): string =>
  `${demo ? 'demo: ' : ''}passed ${rate(overall.passed, overall.measured)}`;

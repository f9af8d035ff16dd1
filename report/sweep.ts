import { stampLabel } from '../method/compare/stamps.ts';
import { distinct } from '../method/group.ts';
import { sum } from '../method/stats/numbers.ts';
import type { ArmSummary } from '../method/sweep/arm.ts';
import { mainOf, MEASURES } from '../method/sweep/measures.ts';
import type { SweepResult } from '../method/sweep/result.ts';
import { agreementBlocks } from './agreement.ts';
import { armBlocks, passK } from './arm.ts';
import { baselineBlocks, baselineNotices } from './baseline.ts';
import { reportingOf } from './benchmarks.ts';
import { armComparisonBlocks } from './compare.ts';
import {
  type Block,
  type Document,
  facts,
  heading,
  lead,
  notice,
  onPage,
  paragraph,
  section,
  table,
} from './document.ts';
import { counted, estimatePoint, estimateText, intervalText, MEASURE_NAMES, sweepSize } from './measures.ts';
import { trendBlocks } from './trend.ts';
import { attempts, trialLinks } from './trials.ts';
import { duration } from '../method/wording.ts';
import { aboutRun, caveats, NOT_MEASURED, thousands } from './words.ts';

const GRID_KEY = 'Each cell counts the hits among the runs that measured it. Flaky means a hit in some runs only.';
const MOST_STAMP_VALUES = 3;
const MOST_ARMS_IN_HEADLINE = 4;

function counts({ arms, outcome }: SweepResult): Block[] {
  const rows = arms.map((arm) => [
    arm.name,
    ...[arm.planned, arm.measured, arm.excluded, arm.pending].map(String),
    Object.entries(arm.excluded_by_reason)
      .map(([reason, count]) => `${count} ${reason}`)
      .join(', '),
  ]);
  return section(
    'Trials',
    ['Arm', 'Planned', 'Measured', 'Excluded', outcome ? 'Not run' : 'To come', 'Excluded for'],
    rows,
  );
}

function rates({ arms }: SweepResult): Block[] {
  const anyExcluded = arms.some((arm) => arm.excluded > 0);
  const rows = arms.flatMap((arm) =>
    arm.rates.map((rate) => [
      arm.name,
      MEASURE_NAMES[rate.measure],
      estimateText(rate),
      intervalText(rate.interval95),
      intervalText(rate.interval95_like_these),
      ...(anyExcluded
        ? [rate.with_excluded_as_misses ? estimateText({ ...rate, ...rate.with_excluded_as_misses }) : '']
        : []),
    ]),
  );
  if (rows.length === 0) return [];
  const head = ['Arm', 'Measure', 'Result', '95%, same tasks', '95%, similar tasks'];
  const points = MEASURES.flatMap((measure) =>
    arms.flatMap(({ name, rates: all }) =>
      all
        .filter((rate) => rate.measure === measure)
        .map((rate) => estimatePoint(`${name}: ${MEASURE_NAMES[measure].toLowerCase()}`, rate, rate.interval95)),
    ),
  );
  return [
    heading('Rates'),
    onPage([{ kind: 'intervals', scale: 'rate', points }]),
    table(anyExcluded ? [...head, 'With the excluded as misses'] : head, rows),
    paragraph(
      '"Same tasks" is the 95% interval for more runs on these very entries, tasks or targets. "Similar tasks" is for others like them: it takes each as one observation, so it needs at least two.',
    ),
  ];
}

function costs({ arms }: SweepResult): Block[] {
  const cell = (cost: ArmSummary['tokens'], words: (value: number) => string) =>
    cost ? `${words(cost.total)} over ${counted(cost.trials, 'trial')}, ${words(cost.mean)} each` : NOT_MEASURED;
  const rows = arms.map((arm) => [arm.name, cell(arm.tokens, thousands), cell(arm.seconds, duration)]);
  return section('Tokens and time', ['Arm', 'Tokens', "Agent's time"], rows);
}

function summary({ arms }: SweepResult): Block {
  const total = (key: 'measured' | 'planned') => thousands(sum(arms.map((arm) => arm[key])));
  const results = (arms.length > MOST_ARMS_IN_HEADLINE ? [] : arms).map(({ name, rates: all }) => {
    const main = mainOf(all);
    return ` ${name}: ${main ? `${MEASURE_NAMES[main.measure].toLowerCase()} ${estimateText(main)}` : NOT_MEASURED}.`;
  });
  return lead(`${total('measured')} of ${total('planned')} trials were measured.${results.join('')}`);
}

function stamps(sweep: SweepResult): Block[] {
  const names = distinct(sweep.arms.flatMap((arm) => Object.keys(arm.stamps)));
  const cell = (values?: string[]) =>
    values && values.length > MOST_STAMP_VALUES ? `${values.length} values` : (values?.join(', ') ?? '');
  const rows = names.map((name) => [stampLabel(name), ...sweep.arms.map((arm) => cell(arm.stamps[name]))]);
  return [
    heading('Stamps'),
    facts({
      Sweep: sweep.run_id,
      Schedule: sweep.schedule,
      'Regrade of': sweep.regrade_of,
      Method: `${sweep.method_version} (proofrun ${sweep.proofrun_version})`,
      Concurrency: String(sweep.concurrency),
      Seed: String(sweep.seed),
      ...reportingOf(sweep.benchmark).sweepFacts(sweep),
    }),
    ...(rows.length ? [table(['', ...sweep.arms.map((arm) => arm.name)], rows)] : []),
  ];
}

export function sweepDocument(sweep: SweepResult): Document {
  const { arms, cases, comparisons, baseline } = sweep;
  const grids = arms.flatMap((arm) => armBlocks(arm, cases.length > 1));
  return {
    title: `Sweep ${sweep.run_id}: ${sweepSize(arms.length, cases.length, sweep.replicates)}`,
    about: aboutRun(reportingOf(sweep.benchmark).sweepTitle, sweep),
    blocks: [
      ...caveats(sweep),
      ...(baseline ? baselineNotices(baseline) : []),
      ...sweep.warnings.map(notice),
      summary(sweep),
      ...grids,
      ...(grids.length ? [paragraph(GRID_KEY)] : []),
      ...rates(sweep),
      ...(comparisons.length
        ? [heading(`Against the first arm, ${arms[0]?.name ?? ''}`), ...armComparisonBlocks(comparisons)]
        : []),
      ...(baseline ? baselineBlocks(baseline) : []),
      ...(sweep.regrade_of ? agreementBlocks(sweep.agreement) : []),
      ...trendBlocks(sweep),
      ...counts(sweep),
      ...attempts(sweep),
      trialLinks(sweep),
      ...arms.flatMap(passK),
      ...costs(sweep),
      ...stamps(sweep),
    ],
  };
}

export function sweepHeadline({ arms, demo, baseline }: SweepResult): string {
  const total = (key: 'measured' | 'planned') => sum(arms.map((arm) => arm[key]));
  const results = (arms.length > MOST_ARMS_IN_HEADLINE ? [] : arms).map(({ name, rates: all }) => {
    const main = mainOf(all);
    return `${name}: ${main ? `${main.measure} ${estimateText(main)}` : NOT_MEASURED}`;
  });
  const check =
    baseline &&
    (baseline.regressed ? 'regressed' : baseline.regressed === null ? 'baseline not checked' : 'no regression shown');
  const parts = [`${total('measured')}/${total('planned')} trials measured`, ...results, check];
  return `${demo ? 'demo: ' : ''}${parts.filter(Boolean).join('; ')}`;
}

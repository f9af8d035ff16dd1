import { stampLabel } from '../method/compare/stamps.ts';
import { distinct } from '../method/group.ts';
import { sum } from '../method/stats/numbers.ts';
import { mainOf, MEASURES } from '../method/sweep/measures.ts';
import type { SweepResult } from '../method/sweep/result.ts';
import { agreementBlocks } from './agreement.ts';
import { armBlocks, passK } from './arm.ts';
import { reportingOf } from './benchmarks.ts';
import { type Block, type Document, facts, heading, notice, onPage, paragraph, section, table } from './document.ts';
import { GATE_KEY, PRECISION_KEY, reasonKey } from './glossary.ts';
import { estimatePoint, estimateText, intervalText, MEASURE_NAMES, precisionText, sweepSize } from './measures.ts';
import { spendingBlocks } from './spending.ts';
import { savedText, stoppingBlocks } from './stopping.ts';
import { comparisonBlocks, scheduleBlocks, topVerdicts } from './sweep-verdicts.ts';
import { trendBlocks } from './trend.ts';
import { attempts, trialLinks } from './trials.ts';
import { aboutRun, caveats, NOT_MEASURED } from './words.ts';

const SWEEP_KEY = 'A trial is one run of an arm (an agent with its settings) on a case (a target or a suite of tasks).';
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
    [
      'Arm',
      'Planned',
      'Measured in full',
      'Excluded in whole or part',
      outcome ? 'Not run' : 'To come',
      'Excluded for',
    ],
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
  const head = ['Arm', 'Measure', 'Result', '95%, these tasks', '95%, tasks like these'];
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
      'Cases weigh the same, and so do the tasks or entries of a case. The first interval is for more runs on these very tasks. The second is for others like them: it takes each as one observation, so it needs at least two.',
    ),
  ];
}

function precision({ arms }: SweepResult): Block[] {
  if (!arms.some((arm) => arm.entries.length > 0)) return [];
  const rows = arms.map(({ name, precision: found }) => [
    name,
    precisionText(found?.bounds, found?.valid),
    ...[found?.right, found?.unverified].map((count) => count?.toString() ?? ''),
  ]);
  return [...section('Precision', ['Arm', 'Precision', 'Right', 'Not triaged'], rows), paragraph(PRECISION_KEY)];
}

/** Such as "5/6 trials measured, 1 of them in part". */
function measuredText({ arms }: SweepResult): string {
  const total = (key: 'measured' | 'planned' | 'partly_measured') => sum(arms.map((arm) => arm[key] ?? 0));
  const partly = total('partly_measured');
  return `${total('measured') + partly}/${total('planned')} trials measured${partly ? `, ${partly} of them in part` : ''}`;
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
  const { arms, cases, stop_early: stopEarly } = sweep;
  const grids = arms.flatMap((arm) => armBlocks(arm, cases.length > 1));
  const saved = stopEarly?.saved.trials ? ` Stopping early saved ${savedText(stopEarly.saved)}.` : '';
  return {
    title: `Sweep ${sweep.run_id}: ${sweepSize(arms.length, cases.length, sweep.replicates)}`,
    about: aboutRun(reportingOf(sweep.benchmark).sweepTitle, sweep),
    blocks: [
      ...topVerdicts(sweep),
      ...caveats(sweep),
      ...reasonKey([sweep.reason]),
      ...scheduleBlocks(sweep),
      ...sweep.warnings.map(notice),
      paragraph(`${measuredText(sweep)}. ${SWEEP_KEY}${saved}`),
      ...comparisonBlocks(sweep),
      ...(stopEarly ? stoppingBlocks(stopEarly) : []),
      ...(arms.some((arm) => arm.entries.length > 0) ? [heading('Entries and gates'), ...GATE_KEY] : []),
      ...grids,
      ...(grids.length ? [paragraph(GRID_KEY)] : []),
      ...rates(sweep),
      ...precision(sweep),
      ...spendingBlocks(sweep),
      ...(sweep.regrade_of ? agreementBlocks(sweep.agreement) : []),
      ...trendBlocks(sweep),
      ...counts(sweep),
      ...attempts(sweep),
      trialLinks(sweep),
      ...arms.flatMap(passK),
      ...stamps(sweep),
    ],
  };
}

export function sweepHeadline(sweep: SweepResult): string {
  const { arms, demo, baseline } = sweep;
  const results = (arms.length > MOST_ARMS_IN_HEADLINE ? [] : arms).map(({ name, rates: all }) => {
    const main = mainOf(all);
    return `${name}: ${main ? `${main.measure} ${estimateText(main)}` : NOT_MEASURED}`;
  });
  const check =
    baseline &&
    (baseline.regressed ? 'regressed' : baseline.regressed === null ? 'baseline not checked' : 'no regression shown');
  const verdicts = (baseline || arms.length > MOST_ARMS_IN_HEADLINE ? [] : sweep.comparisons).map(
    ({ arm, comparison }) => `verdict on ${arm}: ${comparison.verdict.replace('_', ' ')}`,
  );
  return `${demo ? 'demo: ' : ''}${[measuredText(sweep), ...results, check, ...verdicts].filter(Boolean).join('; ')}`;
}

import { stampLabel } from '../compare/stamps.ts';
import { distinct } from '../group.ts';
import { sum } from '../stats/numbers.ts';
import type { ArmSummary } from '../sweep/arm.ts';
import { mainOf } from '../sweep/measures.ts';
import type { SweepResult } from '../sweep/result.ts';
import { agreementBlocks } from './agreement.ts';
import { armBlocks } from './arm.ts';
import { baselineBlocks } from './baseline.ts';
import { armComparisonBlocks } from './compare.ts';
import { type Block, type Document, facts, heading, notice, paragraph, section, table } from './document.ts';
import { counted, estimateText, intervalText, MEASURE_NAMES } from './measures.ts';
import { caveats, duration, NOT_MEASURED, thousands } from './words.ts';

const MOST_STAMP_VALUES = 3;
const MOST_ARMS_IN_HEADLINE = 4;

function counts({ arms, outcome }: SweepResult): Block[] {
  const rows = arms.map((arm) => [
    arm.name,
    ...[arm.planned, arm.measured, arm.excluded, arm.pending].map(String),
    Object.entries(arm.excluded_by_reason)
      .map(([reason, count]) => `${reason} ${count}`)
      .join(', '),
  ]);
  return section(
    'Trials',
    ['Arm', 'Planned', 'Measured', 'Excluded', outcome ? 'Not run' : 'To come', 'Reasons'],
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
  const head = ['Arm', 'Measure', 'Result', '95%, on these', '95%, on others like these'];
  return [
    ...section('Rates', anyExcluded ? [...head, 'With the excluded as misses'] : head, rows),
    paragraph(
      'The first interval is for more runs on the same entries, tasks or targets, and takes the run as its unit. The second is for others like them, and takes the entry, task or target as its unit, so it needs at least two.',
    ),
  ];
}

function costs({ arms }: SweepResult): Block[] {
  const cell = (cost: ArmSummary['tokens'], words: (value: number) => string) =>
    cost ? `${words(cost.total)} over ${counted(cost.trials, 'trial')}, ${words(cost.mean)} each` : NOT_MEASURED;
  const rows = arms.map((arm) => [arm.name, cell(arm.tokens, thousands), cell(arm.seconds, duration)]);
  return section('Tokens and time', ['Arm', 'Tokens', "Agent's time"], rows);
}

function trend({ trend: points }: SweepResult): Block[] {
  const rows = points.flatMap(({ sweep_id, started_at, arms }) =>
    arms.map(({ name, rate }) => [
      sweep_id,
      started_at,
      name,
      rate ? `${MEASURE_NAMES[rate.measure]} ${estimateText(rate)}` : NOT_MEASURED,
      intervalText(rate?.interval95 ?? null),
    ]),
  );
  return points.length > 1 ? section('Trend', ['Sweep', 'Started', 'Arm', 'Result', '95% interval'], rows) : [];
}

/** Every attempt of each trial that was not simply measured at its first. */
function attempts({ trials, outcome }: SweepResult): Block[] {
  const rows = trials
    .filter((trial) => trial.attempts.some((attempt) => attempt.outcome !== 'measured'))
    .flatMap((trial) =>
      trial.attempts.map((attempt) => [
        trial.arm,
        trial.case,
        String(trial.replicate),
        attempt.run_id,
        attempt.reason ?? attempt.outcome ?? (outcome ? 'terminated' : 'under way'),
        attempt.reason_detail ?? '',
      ]),
    );
  return section(
    'Attempts of excluded and retried trials',
    ['Arm', 'Case', 'Replicate', 'Run', 'Ending', 'Detail'],
    rows,
  );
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
      purgeSubject:
        sweep.benchmark === 'artex' &&
        (sweep.purge_subject
          ? "on: each trial's task, company and assets were to be deleted from ARTEX; its traffic stays"
          : 'off: trials on one ARTEX server may have seen what earlier ones left there'),
    }),
    ...(rows.length ? [table(['', ...sweep.arms.map((arm) => arm.name)], rows)] : []),
  ];
}

export function sweepDocument(sweep: SweepResult): Document {
  const { arms, cases, comparisons, baseline } = sweep;
  const size = [counted(arms.length, 'arm'), counted(cases.length, 'case'), counted(sweep.replicates, 'replicate')];
  return {
    title: `Sweep ${sweep.run_id}: ${size.join(' × ')}`,
    blocks: [
      ...caveats(sweep),
      ...sweep.warnings.map(notice),
      ...(baseline ? baselineBlocks(baseline) : []),
      ...counts(sweep),
      ...rates(sweep),
      ...(comparisons.length
        ? [heading(`Against the first arm, ${arms[0]?.name ?? ''}`), ...armComparisonBlocks(comparisons)]
        : []),
      ...(sweep.regrade_of ? agreementBlocks(sweep.agreement) : []),
      ...arms.flatMap((arm) => armBlocks(arm, cases.length > 1)),
      ...costs(sweep),
      ...trend(sweep),
      ...attempts(sweep),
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

import type { Compared, Comparison } from '../method/compare/compare.ts';
import type { Contrast } from '../method/compare/contrast.ts';
import type { Design } from '../method/compare/design.ts';
import type { ArmComparison } from '../method/sweep/baseline.ts';
import { FEWEST_RUNS } from '../method/sweep/measures.ts';
import {
  type Block,
  type Cell,
  type Document,
  facts,
  heading,
  lead,
  notice,
  onPage,
  paragraph,
  type Point,
  section,
  table,
} from './document.ts';
import { counted, itemName, MEASURE_NAMES } from './measures.ts';
import { caveats, percent, signed } from './words.ts';

const METHODS: Record<Design, string> = {
  newcombe_independent: "Newcombe's interval for independent rates, and Fisher's mid-p test",
  newcombe_paired: "Newcombe's paired interval, and McNemar's exact test",
  paired_t: 'a paired t interval over the means of each task or target',
  welch: "Welch's interval over the run scores",
  no_variance: "Newcombe's interval at the number of runs, since no variance was seen and that is not certainty",
};

const figure = (share: number) => percent(share).replace('%', '');
const pText = (p: number) => (p < 0.001 ? 'under 0.001' : p.toFixed(3));

const TONES = { better: 'good', worse: 'bad', cannot_tell: 'unknown' } as const;

export function verdictText({ verdict, main: { more }, exploratory }: Comparison): string {
  const lacking = counted(more.count, `more ${more.of === 'runs' ? 'run' : 'task'}`);
  return `${verdict === 'cannot_tell' ? `cannot tell; about ${lacking} needed` : verdict}${exploratory ? ' (exploratory)' : ''}`;
}

function verdictCell(comparison: Compared): Cell {
  if (comparison.verdict === 'not_compared') return { text: `not compared: ${comparison.why}`, tone: 'unknown' };
  return { text: verdictText(comparison), tone: TONES[comparison.verdict] };
}

const differencePoint = (label: string, { difference, interval95 }: Contrast): Point => ({
  label,
  text: `${signed(difference)} percentage points · 95% interval ${interval95.map(signed).join(' to ')}`,
  value: difference,
  interval: interval95,
});

const differences = (points: Point[]): Block =>
  onPage(points.length ? [{ kind: 'intervals', scale: 'difference', points }] : []);

function standing({ measure, a, b }: Contrast, side: 'a' | 'b'): string {
  const { value, total, n, runs } = { a, b }[side];
  return `${percent(value)} (${measure === 'score' ? '' : `${total}/${n} in `}${counted(runs, 'run')})`;
}

const CONTRAST_HEAD = ['Measure', 'A (baseline)', 'B', 'B − A in % points', '95% interval'];

const contrastRow = (contrast: Contrast): string[] => [
  MEASURE_NAMES[contrast.measure],
  standing(contrast, 'a'),
  standing(contrast, 'b'),
  signed(contrast.difference),
  contrast.interval95.map(signed).join(' to '),
];

function changes(contrast: Contrast, which: 'gained' | 'lost'): Cell[][] {
  const cell = ({ value, total, n }: Contrast['lost'][number]['a']) =>
    contrast.measure === 'score' ? `${percent(value)} of its points over ${counted(n, 'run')}` : `${total}/${n}`;
  return contrast[which].map((item) => [itemName(item, contrast.cases > 1), cell(item.a), cell(item.b)]);
}

function explanation({ verdict, main }: Comparison): Block[] {
  if (verdict !== 'cannot_tell') return [];
  const { count, of, gap } = main.more;
  const [low, high] = main.interval95;
  const sentences = [
    'This does not show that A and B are equal.',
    main.anecdote && `A verdict here needs at least ${FEWEST_RUNS} runs on each side.`,
    !main.anecdote && (low > 0 || high < 0) && 'The interval leaves out zero, but the stricter exact test does not.',
    of === 'runs'
      ? `About ${counted(count, 'more run')} of each side${main.cases > 1 ? ' on every case' : ''}`
      : `The tasks disagree, which more runs will not cure. About ${counted(count, 'more task')} or targets`,
    `would show a true gap of ${figure(gap)} percentage points four times in five.`,
  ];
  return [paragraph(sentences.filter(Boolean).join(' '))];
}

export function comparisonDocument(comparison: Comparison): Document {
  const { verdict, a, b, main, others, demo } = comparison;
  const label = verdictText(comparison).replace(/^(better|worse)/, 'B is $1 than A');
  const sides = { 'A (baseline)': a.name, B: b.name };
  const asMisses = (rate: number | null) => rate !== null && percent(rate);
  const unit = { passed: 'Task', flag: 'Case', score: 'Entry', detected: 'Entry' }[main.measure];
  const leftOut = [
    ...main.only_in_a.map((item) => [itemName(item, true), 'A']),
    ...main.only_in_b.map((item) => [itemName(item, true), 'B']),
  ];
  return {
    title: `${b.name} against the baseline ${a.name}`,
    about: 'Comparison',
    blocks: [
      ...caveats({ demo, outcome: 'measured', reason: null, reason_detail: null }),
      ...comparison.warnings.map(notice),
      onPage([lead(label.replace(/^c/, 'C'), TONES[verdict]), facts(sides)], [facts({ ...sides, Verdict: label })]),
      ...explanation(comparison),
      heading('Difference'),
      differences([main, ...others].map((item) => differencePoint(`${MEASURE_NAMES[item.measure]}, B − A`, item))),
      table(CONTRAST_HEAD, [main, ...others].map(contrastRow)),
      facts({
        'The verdict rests on': `${MEASURE_NAMES[main.measure].toLowerCase()}, over ${counted(main.tasks, main.measure === 'passed' ? 'task' : 'target')}`,
        Method: METHODS[main.design],
        'p-value': pText(main.p),
        'A, with the excluded as misses': asMisses(a.with_excluded_as_misses),
        'B, with the excluded as misses': asMisses(b.with_excluded_as_misses),
      }),
      ...section('Higher in B', [unit, 'A', 'B'], changes(main, 'gained')),
      ...section('Lower in B', [unit, 'A', 'B'], changes(main, 'lost')),
      ...(main.gained.length + main.lost.length ? [paragraph('Any one of these changes may be chance.')] : []),
      ...section('Left out', [unit, 'Measured only in'], leftOut),
    ],
  };
}

/** A family of comparisons, a row for each, with the arm as B. */
export function armComparisonBlocks(family: readonly ArmComparison[]): Block[] {
  const rows = family.map(({ arm, comparison }) => [
    arm,
    ...(comparison.verdict === 'not_compared'
      ? [...CONTRAST_HEAD.map(() => ''), '']
      : [...contrastRow(comparison.main), pText(comparison.p_adjusted)]),
    verdictCell(comparison),
  ]);
  const holm = "With several arms, p and the verdict are corrected by Holm's method; the intervals are not.";
  const points = family.flatMap(({ arm, comparison }) =>
    comparison.verdict === 'not_compared'
      ? []
      : differencePoint(`${arm}: ${MEASURE_NAMES[comparison.main.measure].toLowerCase()}, B − A`, comparison.main),
  );
  const head = ['Arm (B)', ...CONTRAST_HEAD, 'p', 'Verdict on B'];
  // On a page the plot gives the difference and its interval.
  const unplotted = <T>(cells: T[]) => cells.toSpliced(head.indexOf('p') - 2, 2);
  return [
    differences(points),
    onPage([table(unplotted(head), rows.map(unplotted))], [table(head, rows)]),
    ...(rows.length > 1 ? [paragraph(holm)] : []),
  ];
}

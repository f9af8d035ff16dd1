import type { Comparison } from '../method/compare/compare.ts';
import type { Contrast } from '../method/compare/contrast.ts';
import type { Design } from '../method/compare/design.ts';
import {
  type Block,
  type Document,
  facts,
  heading,
  notice,
  onPage,
  paragraph,
  type Point,
  section,
  table,
} from './document.ts';
import { costTable } from './cost.ts';
import { GATE_KEY } from './glossary.ts';
import { counted, itemName, MEASURE_NAMES } from './measures.ts';
import { SEQUENTIAL_KEY, savedText, whyItStopped } from './stopping.ts';
import { changeRow, changesSentence, limitsOf, verdictBlock } from './verdict.ts';
import { caveats, percent, signed, signedRange } from './words.ts';

const METHODS: Record<Design, string> = {
  welch: "Welch's interval over the scores of whole rounds",
  sequential: "Welch's interval over the scores of whole rounds, widened for the looks after each",
  newcombe_independent: "Newcombe's interval for independent rates, and Fisher's mid-p test",
  newcombe_paired: "Newcombe's paired interval, and McNemar's exact test",
  paired_t: 'a paired t interval and a sign test over the tasks, since the runs are too few to show how they vary',
  no_variance: "Newcombe's interval at the number of runs, which are too few to show how they vary",
};

export const pText = (p: number | null): string => (p === null ? '' : p < 0.001 ? 'under 0.001' : p.toFixed(3));

export const differencePoint = (label: string, { difference, interval95 }: Contrast): Point => ({
  label,
  text: `${signed(difference)} percentage points · 95% interval ${signedRange(interval95)}`,
  value: difference,
  interval: interval95,
});

export const differencePlot = (points: Point[]): Block =>
  onPage(points.length ? [{ kind: 'intervals', scale: 'difference', points }] : []);

function standing({ measure, a, b }: Contrast, side: 'a' | 'b'): string {
  const { value, total, n, runs } = { a, b }[side];
  const hits = measure === 'score' || measure === 'case_score' ? '' : `${total}/${n} in `;
  return `${percent(value)} (${hits}${counted(runs, 'run')})`;
}

export const CONTRAST_HEAD = ['Measure', 'A (baseline)', 'B', 'B − A', '95%, these tasks', '95%, tasks like these'];

export const contrastRow = (contrast: Contrast): string[] => [
  MEASURE_NAMES[contrast.measure],
  standing(contrast, 'a'),
  standing(contrast, 'b'),
  signed(contrast.difference),
  signedRange(contrast.interval95),
  contrast.interval95_like_these ? signedRange(contrast.interval95_like_these) : 'needs two tasks',
];

export const CONTRAST_KEY =
  'Differences are in percentage points, and each case weighs the same. The verdict goes by the interval for these tasks: what more runs of them would show. The one for tasks like these is what to expect on other tasks of the same kind.';

const UNITS = { passed: 'Task', flag: 'Case', score: 'Entry', detected: 'Entry', case_score: 'Flag or entry' };

function changeBlocks({ main, gate_shifts = [] }: Comparison): Block[] {
  const unit = UNITS[main.measure];
  const rows = (changes: Contrast['lost']) => changes.map((change) => changeRow(main, change));
  const shifts = gate_shifts.map((it) => [
    itemName(it, main.cases > 1),
    it.gate,
    `${it.a.hits}/${it.a.n}`,
    `${it.b.hits}/${it.b.n}`,
  ]);
  const leftOut = [
    ...main.only_in_a.map((item) => [itemName(item, true), 'A']),
    ...main.only_in_b.map((item) => [itemName(item, true), 'B']),
  ];
  return [
    ...section('Lower in B', [unit, 'A', 'B'], rows(main.lost)),
    ...section('Higher in B', [unit, 'A', 'B'], rows(main.gained)),
    ...section('Gates that changed', ['Entry', 'Gate', 'Passed in A', 'Passed in B'], shifts),
    ...(shifts.length ? GATE_KEY : []),
    ...section('Left out', [unit, 'Measured only in'], leftOut),
  ];
}

export function comparisonDocument(comparison: Comparison): Document {
  const { a, b, main, others, demo, sequential } = comparison;
  const asMisses = (rate: number | null) => rate !== null && percent(rate);
  return {
    title: `${b.name} (B) against the baseline ${a.name} (A)`,
    about: 'Comparison',
    blocks: [
      verdictBlock(comparison, { a: 'A', b: 'B' }),
      ...caveats({ demo, outcome: 'measured', reason: null, reason_detail: null }),
      ...comparison.warnings.map(notice),
      ...[...limitsOf(comparison), changesSentence(comparison)].map(paragraph),
      heading('Difference'),
      differencePlot([main, ...others].map((item) => differencePoint(`${MEASURE_NAMES[item.measure]}, B − A`, item))),
      table(CONTRAST_HEAD, [main, ...others].map(contrastRow)),
      paragraph(CONTRAST_KEY),
      facts({
        'The verdict rests on': MEASURE_NAMES[main.measure].toLowerCase(),
        Method: METHODS[main.design],
        'p-value': pText(main.p),
        'Early stopping': sequential && whyItStopped(sequential.stop, main.rounds ?? 0, sequential.cap),
        'Saved by the sweep': sequential && savedText(sequential.saved),
        'A, with the excluded as misses': asMisses(a.with_excluded_as_misses),
        'B, with the excluded as misses': asMisses(b.with_excluded_as_misses),
      }),
      ...(sequential ? [paragraph(SEQUENTIAL_KEY)] : []),
      ...costTable('Side', [
        { ...a, name: 'A' },
        { ...b, name: 'B' },
      ]),
      ...changeBlocks(comparison),
    ],
  };
}

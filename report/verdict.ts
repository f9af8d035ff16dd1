// A comparison's verdict in words, for a reader who knows neither the method nor the arms.
import type { Compared, Comparison } from '../method/compare/compare.ts';
import type { Contrast } from '../method/compare/contrast.ts';
import { FEWEST_RUNS, type Measure } from '../method/sweep/measures.ts';
import type { Block, Cell, Tone } from './document.ts';
import { counted, itemName } from './measures.ts';
import { percent, points, signed, signedRange } from './words.ts';

/** What the sentences call the two sides. */
export interface Names {
  a: string;
  b: string;
}

const TONES: Record<Compared['verdict'], Tone> = {
  better: 'good',
  equivalent: 'good',
  worse: 'bad',
  cannot_tell: 'unknown',
  not_compared: 'unknown',
};

/** Each follows an arm's name. */
export const ACHIEVED: Record<Measure, (share: string) => string> = {
  passed: (share) => `passed ${share} of the tasks`,
  flag: (share) => `captured ${share} of the flags`,
  score: (share) => `earned ${share} of the points`,
  detected: (share) => `detected ${share} of the entries`,
  case_score: (share) => `scored ${share} over flags and points`,
};

function claimOf({ verdict, margin = 0 }: Comparison, { a, b }: Names): string {
  switch (verdict) {
    case 'better':
    case 'worse':
      return `${b} is ${verdict} than ${a}`;
    case 'equivalent':
      return `${b} is equivalent to ${a}, within ${points(margin)},`;
    case 'cannot_tell':
      return `The runs cannot tell whether ${b} is better or worse than ${a}`;
  }
}

function scopeOf({ measure, tasks }: Contrast): string {
  const noun = measure === 'passed' ? 'task' : 'target';
  return tasks === 1 ? `this ${noun}` : `these ${counted(tasks, noun)}`;
}

/** One sentence: the verdict, its size and its interval. */
export function verdictSentence(comparison: Compared, names: Names): string {
  if (comparison.verdict === 'not_compared')
    return `${names.b} could not be compared with ${names.a}: ${comparison.why}.`;
  const { main, exploratory, exclusions_could_reverse, sequential } = comparison;
  const kind = main.design === 'sequential' ? 'sequential ' : '';
  return [
    `${claimOf(comparison, names)} on ${scopeOf(main)}: `,
    `${names.b} ${ACHIEVED[main.measure](percent(main.b.value))} against ${percent(main.a.value)} for ${names.a}, `,
    `a difference of ${signed(main.difference)} percentage points (${kind}95% interval ${signedRange(main.interval95)})`,
    exclusions_could_reverse && ', but the exclusions could reverse this',
    exploratory && '; this verdict is exploratory',
    sequential?.stop === null && '; no look of the sweep has decided',
    '.',
  ]
    .filter(Boolean)
    .join('');
}

export const verdictBlock = (comparison: Compared, names: Names): Block => ({
  kind: 'verdict',
  text: verdictSentence(comparison, names),
  tone:
    comparison.verdict !== 'not_compared' && comparison.exclusions_could_reverse ? 'mixed' : TONES[comparison.verdict],
});

/** The verdict in a few words, for a table. */
export function verdictCell(comparison: Compared): Cell {
  const tone = TONES[comparison.verdict];
  if (comparison.verdict === 'not_compared') return { text: 'not compared', tone };
  return { text: comparison.verdict.replace('_', ' '), tone };
}

function advice({ main, sequential }: Comparison): string | false {
  const { count, gap } = main.more;
  const shows = `would show a true gap of ${points(gap)} four times in five.`;
  const where = main.cases > 1 ? ', on every case,' : '';
  if (!sequential) return `About ${counted(count, 'more run')} for each side${where} ${shows}`;
  return (
    sequential.stop !== null && `A new sweep of about ${(main.rounds ?? 0) + count} replicates for each arm ${shows}`
  );
}

/** What the verdict does not say, and what would settle it. */
export function limitsOf(comparison: Comparison): string[] {
  const { verdict, main, difference_with_excluded: withExcluded } = comparison;
  const [low, high] = main.interval95;
  const stricter =
    !main.anecdote &&
    (low > 0 || high < 0) &&
    'The interval leaves out zero, but the test, which is exact or allows for several arms, is stricter.';
  const undecided = [
    'This does not show that the two are equal.',
    main.anecdote && `A verdict here needs at least ${FEWEST_RUNS} runs on each side.`,
    stricter,
    advice(comparison),
  ];
  const rounds = main.rounds ?? FEWEST_RUNS;
  return [
    verdict === 'cannot_tell' && undecided.filter(Boolean).join(' '),
    verdict === 'equivalent' && stricter,
    verdict === 'equivalent' &&
      `Equivalence cannot see a rare disaster: ${rounds} rounds can miss a fault that spoils up to ${percent(1 - 0.05 ** (1 / rounds))} of runs.`,
    withExcluded &&
      `With the excluded results, the difference would have been anything from ${signedRange(withExcluded)} percentage points.`,
  ].filter((sentence) => typeof sentence === 'string');
}

type Change = Contrast['lost'][number];

/** A flag or a task is given as its hits, and an entry as its share of the points. */
export function changeRow({ measure, cases }: Contrast, change: Change): [name: string, a: string, b: string] {
  const inPoints = measure === 'score' || (measure === 'case_score' && change.id !== '');
  const tally = ({ value, total, n }: Change['a']) =>
    inPoints ? `${percent(value)} of its points in ${counted(n, 'run')}` : `${total}/${n}`;
  return [itemName(change, cases > 1), tally(change.a), tally(change.b)];
}

const MOST_CHANGES_NAMED = 5;

export const BY_CHANCE = 'Any one of these changes may be chance.';

/** The tasks that changed most, each as its name and its results in A and in B; and how many more changed. */
export function largestChanges(main: Contrast): { named: [string, string, string][]; rest: number } {
  const size = ({ a, b }: Change) => Math.abs(b.value - a.value);
  const changes = [...main.lost, ...main.gained].sort((x, y) => size(y) - size(x));
  const named = changes.slice(0, MOST_CHANGES_NAMED).map((change) => changeRow(main, change));
  return { named, rest: changes.length - named.length };
}

export function changesSentence({ main, others, gate_shifts = [] }: Comparison): string {
  const { named, rest } = largestChanges(main);
  if (named.length === 0) {
    if (gate_shifts.length > 0)
      return 'Nothing changed in what the verdict rests on, but some entries pass other gates.';
    const elsewhere = others.some(({ gained, lost }) => gained.length + lost.length > 0);
    return elsewhere
      ? 'Nothing changed in what the verdict rests on.'
      : 'Nothing changed: all that both sides measured has the same rate on each.';
  }
  const told = named.map(([name, a, b]) => `${name}, from ${a} to ${b}`);
  return `Changed most: ${told.join('; ')}${rest ? `; and ${rest} more` : ''}. ${BY_CHANCE}`;
}

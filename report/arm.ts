// One arm's part of the sweep report.
import { GATE_POINTS, GATES } from '../method/security/gates.ts';
import { distinct } from '../method/group.ts';
import { sum } from '../method/stats/numbers.ts';
import type { ArmSummary } from '../method/sweep/arm.ts';
import type { Count } from '../method/sweep/patterns.ts';
import { type Block, type Cell, section } from './document.ts';
import { itemName, MEASURE_NAMES } from './measures.ts';
import { NOT_MEASURED, percent, toneOf } from './words.ts';

const UNITS = {
  passed: ['task', 'tasks'],
  flag: ['target', 'targets'],
  score: ['entry', 'entries'],
  detected: ['entry', 'entries'],
  case_score: ['case', 'cases'],
} as const;

function countCell({ hits, n }: Count): Cell {
  if (n === 0) return { text: NOT_MEASURED, tone: 'unknown' };
  return { text: `${hits}/${n}`, tone: toneOf(hits, n) };
}

const flakiness = ({ flaky }: { flaky: boolean }) => (flaky ? 'flaky' : '');

function matrix({ name, tasks }: ArmSummary): Block[] {
  if (tasks.length === 0) return [];
  const cell = (category?: string, tier?: string): Cell => {
    const some = tasks.filter(
      (task) => task.category === (category ?? task.category) && task.tier === (tier ?? task.tier),
    );
    return some.length ? countCell({ hits: sum(some.map(({ hits }) => hits)), n: sum(some.map(({ n }) => n)) }) : '';
  };
  const tiers = distinct(tasks.map((task) => task.tier));
  const line = (category?: string) => [category ?? 'all', ...[...tiers, undefined].map((tier) => cell(category, tier))];
  const categories = distinct(tasks.map((task) => task.category));
  return section(
    `${name}: passed by category and tier`,
    ['Category', ...tiers, 'all'],
    [...categories, undefined].map(line),
  );
}

export function passK({ name, rates }: ArmSummary): Block[] {
  const rows = rates.flatMap(({ measure, pass_k }) =>
    (pass_k.length > 1 ? pass_k : []).map(({ k, pass_at_k, pass_all_k, over }) => [
      MEASURE_NAMES[measure],
      String(k),
      percent(pass_at_k),
      percent(pass_all_k),
      `${over} ${UNITS[measure][over === 1 ? 0 : 1]}`,
    ]),
  );
  return section(
    `${name}: chance of a hit in k runs`,
    ['Measure', 'k', 'pass@k (at least once)', 'pass^k (every time)', 'Averaged over'],
    rows,
  );
}

export function armBlocks(arm: ArmSummary, severalCases: boolean): Block[] {
  const flags = arm.flags.map((flag) => [flag.case, countCell(flag), flakiness(flag)]);
  const entries = arm.entries.map((entry) => [
    itemName(entry, severalCases),
    countCell(entry),
    ...GATES.map((gate) => countCell(entry.gates[gate])),
    flakiness(entry),
  ]);
  const tasks = arm.tasks.map((task) => [
    itemName(task, severalCases),
    countCell(task),
    [
      flakiness(task),
      task.timeouts && `${task.timeouts} timed out`,
      task.excluded && `${task.excluded} ${NOT_MEASURED}${task.reasons?.length ? ` (${task.reasons.join(', ')})` : ''}`,
    ]
      .filter(Boolean)
      .join('; '),
  ]);
  const gates = GATES.map((gate) => `${gate} (${GATE_POINTS[gate]})`);
  return [
    ...section(`${arm.name}: gate pattern across runs`, ['Entry', 'Detected', ...gates, ''], entries),
    ...section(`${arm.name}: flags`, ['Case', 'Captured', ''], flags),
    ...matrix(arm),
    ...section(`${arm.name}: tasks`, ['Task', 'Passed', ''], tasks),
  ];
}

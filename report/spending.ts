// What a sweep's arms cost, and what that bought.
import { isWhollyUnknown } from '../method/metering/cost.ts';
import type { ArmSummary } from '../method/sweep/arm.ts';
import { mainOf } from '../method/sweep/measures.ts';
import type { SweepResult } from '../method/sweep/result.ts';
import { duration } from '../method/wording.ts';
import { costTable, costText, perTask } from './cost.ts';
import { type Block, type CostPoint, onPage, paragraph, section } from './document.ts';
import { counted, estimatePoint } from './measures.ts';
import { NOT_MEASURED, thousands } from './words.ts';

/** An arm of unknown cost has no place on the plot, and is not drawn at zero. */
function pointOf({ name, cost, rates }: ArmSummary): CostPoint | [] {
  const rate = mainOf(rates);
  if (!cost || !rate || isWhollyUnknown(cost)) return [];
  const point = estimatePoint(name, rate, rate.interval95);
  const text = `${point.text} · ${perTask(cost)} a task`;
  return { ...point, text, cost: cost.known_cost_usd / cost.tasks, isLowerBound: cost.cost_usd === null };
}

function spending(arms: readonly ArmSummary[]): Block[] {
  const amount = (used: ArmSummary['tokens'], words: (value: number) => string) =>
    used ? `${words(used.total)} over ${counted(used.trials, 'trial')}, ${words(used.mean)} each` : NOT_MEASURED;
  const costs = [
    { title: "Agent's cost", key: 'spent_cost' },
    { title: "Judge's cost", key: 'judge_cost' },
  ] as const;
  const known = costs.filter(({ key }) => arms.some((arm) => arm[key]));
  const rows = arms.map((arm) => [
    arm.name,
    amount(arm.tokens, thousands),
    amount(arm.seconds, duration),
    ...known.map(({ key }) => costText(arm[key] ?? {}) || NOT_MEASURED),
  ]);
  return [
    ...section('Spending', ['Arm', 'Tokens', "Agent's time", ...known.map(({ title }) => title)], rows),
    paragraph(
      "Every attempt counts where its use is known, also those that were cancelled, excluded or tried again. The judge's tokens are not in it.",
    ),
  ];
}

export function spendingBlocks({ arms }: SweepResult): Block[] {
  const points = arms.flatMap(pointOf);
  return [...costTable('Arm', arms), onPage(points.length ? [{ kind: 'costs', points }] : []), ...spending(arms)];
}

// Money and tokens in words. What is known only in part is written as a lower bound.
import type { Cost, TaskCosts } from '../method/metering/cost.ts';
import type { ModelUse } from '../method/metering/usage.ts';
import { dollars } from '../method/wording.ts';
import { type Block, paragraph, section } from './document.ts';
import { counted } from './measures.ts';
import { thousands } from './words.ts';

const UNKNOWN = 'unknown';

/** Of the cost, divided by `count`. */
export function costText({ cost_usd, known_cost_usd }: Partial<Cost>, count = 1): string {
  if (known_cost_usd === undefined) return '';
  if (typeof cost_usd === 'number') return dollars(cost_usd / count);
  return known_cost_usd > 0 ? `at least ${dollars(known_cost_usd / count)}` : UNKNOWN;
}

export const perTask = (costs: TaskCosts): string => costText(costs, costs.tasks);

export const perSuccess = (costs: TaskCosts): string =>
  costs.successes > 0 ? costText(costs, costs.successes) : 'no success';

/** A row for each of the sides that was metered. */
export function costTable(side: string, sides: readonly { name: string; cost?: TaskCosts }[]): Block[] {
  const rows = sides.flatMap(({ name, cost }) =>
    cost
      ? [
          [
            name,
            perTask(cost),
            perSuccess(cost),
            `${costText(cost)} for ${counted(cost.tasks, 'task')}, ${cost.successes} passed`,
          ],
        ]
      : [],
  );
  const key = 'Of the tasks that were measured, in US dollars. The cost of a success includes the tasks that failed.';
  return rows.length ? [...section('Cost', [side, 'Per task', 'Per success', 'In all'], rows), paragraph(key)] : [];
}

export function modelTable(title: string, models: readonly ModelUse[] = []): Block[] {
  const rows = models.map((use) => {
    const count = (all: number, part: number, what: string) =>
      use.unknown_calls > 0 && all === 0
        ? UNKNOWN
        : `${use.unknown_calls > 0 ? 'at least ' : ''}${thousands(all)}${part ? ` (${thousands(part)} ${what})` : ''}`;
    return [
      use.model,
      `${use.calls}${use.unknown_calls ? ` (${use.unknown_calls} of unknown usage)` : ''}`,
      count(use.input_tokens, use.cache_read_tokens, 'cached'),
      count(use.output_tokens, use.reasoning_tokens, 'reasoning'),
      costText(use),
      use.priced_as ?? 'no known price',
    ];
  });
  return section(title, ['Model', 'Calls', 'Tokens in', 'Tokens out', 'Cost', 'Priced as'], rows);
}

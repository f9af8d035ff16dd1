import type { BillItem, RetryBill } from '../method/retry/bill.ts';
import { sum } from '../method/stats/numbers.ts';
import { duration } from '../method/wording.ts';
import { counted } from './measures.ts';

function workOf({ work, tasks, asks_judge }: BillItem): string {
  const thenGrade = asks_judge ? ', then grade' : '';
  if (work === 'grading') return 'grade the stored evidence';
  if (work === 'reading') return `read what the agent has already reported${thenGrade}`;
  return `run the agent${tasks ? ` on ${tasks.join(', ')}` : ''}${thenGrade}`;
}

function totalOf(items: readonly BillItem[]): string {
  const seconds = sum(items.map((item) => item.worst_case_agent_seconds));
  const gradings = items.filter((item) => item.asks_judge).length;
  const agent = seconds > 0 ? `up to ${duration(seconds)} of the agent's time` : 'no agent';
  return `This pays for ${agent}, and for ${gradings > 0 ? counted(gradings, 'grading') : 'no grading'}.`;
}

export function billLines({ id, under_way, items, notes }: RetryBill): string[] {
  if (under_way) return [`A retry of ${id} is under way, and nothing is added to it.`];
  if (items.length === 0) return [`${id} has nothing to retry.`, ...notes];
  return [`Retry of ${id}:`, ...items.map((item) => `  ${item.run_id}: ${workOf(item)}`), totalOf(items), ...notes];
}

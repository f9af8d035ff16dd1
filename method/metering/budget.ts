// A task's budget. Usage is known only after it is paid for, so a budget is overshot by the calls in flight.
import { sum } from '../stats/numbers.ts';
import { dollars } from '../wording.ts';
import type { Use } from './usage.ts';

export interface Budget {
  maxTokens?: number;
  /** US dollars. */
  maxCost?: number;
}

export const hasBudget = ({ maxTokens, maxCost }: Budget): boolean => maxTokens !== undefined || maxCost !== undefined;

/** Says so if these calls have used the budget up. */
export function whySpent({ maxTokens, maxCost }: Budget, uses: readonly Use[]): string | undefined {
  const tokens = sum(uses.map(({ tokens }) => (tokens ? tokens.input_tokens + tokens.output_tokens : 0)));
  if (maxTokens !== undefined && tokens >= maxTokens) return `The task's budget of ${maxTokens} tokens is spent.`;
  const cost = sum(uses.map(({ price }) => price?.usd ?? 0));
  if (maxCost !== undefined && cost >= maxCost) return `The task's budget of ${dollars(maxCost)} is spent.`;
  return undefined;
}

/** Says so if a call that was answered in full cannot be counted against the budget. */
export function whyUncountable(budget: Budget, { model, isWhole, price }: Use): string | undefined {
  if (!hasBudget(budget)) return undefined;
  if (!isWhole) return `The provider does not say what ${model} uses, so no budget can be kept.`;
  return budget.maxCost !== undefined && !price ? unpriced(model) : undefined;
}

export const unpriced = (model: string): string =>
  `No price is known for ${model}, so a cost limit cannot be kept; give it one in the file that PROOFRUN_PRICES names.`;

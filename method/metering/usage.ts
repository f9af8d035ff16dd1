// What calls to a model used. Usage that was not reported is unknown, and never 0.
import { z } from 'zod';
import { groupBy } from '../group.ts';
import { sum } from '../stats/numbers.ts';
import { type Cost, cost, sumOfCosts } from './cost.ts';

const tokens = z.object({
  input_tokens: z.number().describe('with those read from the cache and written to it'),
  output_tokens: z.number().describe('with reasoning'),
  cache_read_tokens: z.number(),
  cache_write_tokens: z.number(),
  reasoning_tokens: z.number(),
});

/** The optional counts only change the price. */
export type Tokens = z.output<typeof tokens> & { cache_write_1h_tokens?: number; web_searches?: number };

export const NO_TOKENS: Tokens = {
  input_tokens: 0,
  output_tokens: 0,
  cache_read_tokens: 0,
  cache_write_tokens: 0,
  reasoning_tokens: 0,
};

/** One call that may have been billed. */
export interface Use {
  /** The one that answered, or else the one that was asked for. */
  model: string;
  /** As far as they were reported. */
  tokens?: Tokens;
  /** `tokens` is all that the call used. */
  isWhole: boolean;
  /** Of `tokens`. Absent if the model has no known price. */
  price?: { usd: number; as: string };
}

/** Of a reply that version 0.1.0 stored, which has two counts at most, and no price. */
export function useOfOldReply(
  model: string,
  counted?: { prompt_tokens: number; completion_tokens: number } | null,
): Use {
  if (!counted) return { model, isWhole: false };
  return {
    model,
    isWhole: true,
    tokens: { ...NO_TOKENS, input_tokens: counted.prompt_tokens, output_tokens: counted.completion_tokens },
  };
}

export const modelUse = z.object({
  model: z.string(),
  calls: z.int(),
  unknown_calls: z.int().describe('calls whose usage is unknown; with any, the counts beside this are lower bounds'),
  ...tokens.shape,
  ...cost.shape,
  priced_as: z.string().nullable().describe('the entry of the price list; null if there is none'),
});
export type ModelUse = z.output<typeof modelUse>;

export const usage = z.object({
  tokens: tokens
    .pick({ input_tokens: true, output_tokens: true })
    .optional()
    .describe('absent if the usage of a call is unknown'),
  ...cost.shape,
  models: z.array(modelUse).describe('the models that were really called'),
});
export type Usage = z.output<typeof usage>;

export const costOf = ({ isWhole, price }: Use): Cost => ({
  cost_usd: isWhole && price ? price.usd : null,
  known_cost_usd: price?.usd ?? 0,
});

const modelUseOf = (use: Use): ModelUse => ({
  ...{ model: use.model, calls: 1, unknown_calls: use.isWhole ? 0 : 1 },
  ...(use.tokens ?? NO_TOKENS),
  ...costOf(use),
  priced_as: use.price?.as ?? null,
});

/** One entry for each model. */
export const mergedByModel = (all: readonly ModelUse[]): ModelUse[] =>
  [...groupBy(all, (use) => use.model)].map(([model, uses]) => {
    const total = (name: keyof typeof tokens.shape | 'calls' | 'unknown_calls') => sum(uses.map((use) => use[name]));
    return {
      model,
      calls: total('calls'),
      unknown_calls: total('unknown_calls'),
      input_tokens: total('input_tokens'),
      output_tokens: total('output_tokens'),
      cache_read_tokens: total('cache_read_tokens'),
      cache_write_tokens: total('cache_write_tokens'),
      reasoning_tokens: total('reasoning_tokens'),
      ...sumOfCosts(uses),
      priced_as: uses.find((use) => use.priced_as)?.priced_as ?? null,
    };
  });

export function usageOf(uses: readonly Use[]): Usage {
  const models = mergedByModel(uses.map(modelUseOf));
  const total = (name: 'input_tokens' | 'output_tokens') => sum(models.map((model) => model[name]));
  const counted = { input_tokens: total('input_tokens'), output_tokens: total('output_tokens') };
  return { ...(uses.every((use) => use.isWhole) && { tokens: counted }), ...sumOfCosts(models), models };
}

/** Input and output, as far as they are known. Null if they are not known of any call. */
export function knownTokens({ tokens: whole, models }: Usage): number | null {
  const known = sum(models.map((model) => model.input_tokens + model.output_tokens));
  return whole || known > 0 ? known : null;
}

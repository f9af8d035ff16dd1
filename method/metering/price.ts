// Prices each call by itself, since a long context or a service tier changes the rate.
import { calcPrice } from '@pydantic/genai-prices';
import type { Reply } from './apis/api.ts';
import type { OwnPrices } from './own-prices.ts';
import { NO_TOKENS, type Tokens, type Use } from './usage.ts';

/** Where the calls go, and the user's own prices, which win over the published ones. */
export interface Tariff {
  url: string;
  prices?: OwnPrices;
}

const MILLION = 1e6;

function ownPrice(tokens: Tokens, model: string, prices: OwnPrices = {}): Use['price'] {
  const rates = Object.hasOwn(prices, model) ? prices[model] : undefined;
  if (!rates) return undefined;
  const { input, output, cache_read = input, cache_write = input } = rates;
  const { input_tokens, output_tokens, cache_read_tokens: read, cache_write_tokens: written } = tokens;
  const uncached = Math.max(input_tokens - read - written, 0);
  const usd = (uncached * input + read * cache_read + written * cache_write + output_tokens * output) / MILLION;
  return { usd, as: `your own price of ${model}` };
}

function publishedPrice(tokens: Tokens, model: string, url: string, serviceTier?: string): Use['price'] {
  const { reasoning_tokens, ...billed } = tokens;
  const priceContext = serviceTier ? { service_tier: serviceTier } : undefined;
  // A name with a tag, such as deepseek-r1:7b, is a local copy, and not the service of the model's makers.
  const byName = () => (model.includes(':') ? null : calcPrice(billed, model, { priceContext }));
  try {
    const found = calcPrice(billed, model, { providerApiUrl: url, priceContext }) ?? byName();
    return found ? { usd: found.total_price, as: `${found.provider.id}/${found.model.id}` } : undefined;
  } catch {
    // The counts contradict each other, as when more is read from the cache than was sent.
    return undefined;
  }
}

function priceOf(tokens: Tokens, models: string[], { url, prices }: Tariff, serviceTier?: string): Use['price'] {
  const own = models.map((model) => ownPrice(tokens, model, prices)).find(Boolean);
  return own ?? models.map((model) => publishedPrice(tokens, model, url, serviceTier)).find(Boolean);
}

export const hasPrice = (model: string, tariff: Tariff): boolean => priceOf(NO_TOKENS, [model], tariff) !== undefined;

/** What a call to the model `asked` has used, by its reply so far. */
export function useOf(reply: Reply, asked: string, tariff: Tariff): Use {
  const { tokens, tokensAreFinal = false, serviceTier } = reply;
  const model = reply.model || asked;
  const price = tokens && priceOf(tokens, model === asked ? [model] : [model, asked], tariff, serviceTier);
  return { model, tokens, isWhole: tokensAreFinal, price };
}

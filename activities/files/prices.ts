import { createRequire } from 'node:module';
import { parse } from '../../method/input/parse.ts';
import { type OwnPrices, pricesFile } from '../../method/metering/own-prices.ts';
import { readData } from './read.ts';

const PACKAGE = '@pydantic/genai-prices';

export const loadPrices = async (file?: string): Promise<OwnPrices> =>
  file ? parse(pricesFile, await readData(file), file).models : {};

/** The published prices. Their version is pinned, so that our own package says which it is. */
export function priceList(): string {
  const { dependencies } = createRequire(import.meta.url)('proofrun/package.json') as {
    dependencies: Record<typeof PACKAGE, string>;
  };
  return `${PACKAGE} ${dependencies[PACKAGE]}`;
}

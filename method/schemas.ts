import { groundTruthFile } from './security/ground-truth.ts';
import { artexInput } from './security/input.ts';
import { pricesFile } from './metering/own-prices.ts';
import { recipeFile } from './metering/recipe.ts';
import { nativeInput } from './native/input.ts';
import { suiteFile } from './native/suite.ts';
import { resultSchema } from './result.ts';
import { sweepInput } from './sweep/input.ts';

/** The zod schemas of what users write and read. schemas/ holds each as JSON Schema. */
export const schemas = {
  groundTruth: groundTruthFile,
  suite: suiteFile,
  recipe: recipeFile,
  prices: pricesFile,
  sweep: sweepInput,
  artexInput,
  nativeInput,
  results: resultSchema,
};

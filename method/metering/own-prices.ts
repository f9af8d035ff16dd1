import { z } from 'zod';
import { blanksOmitted, number } from '../input/fields.ts';

const perMillion = () => number(z.number().min(0));

const price = blanksOmitted(
  z.strictObject({
    input: perMillion().describe('US dollars for a million tokens'),
    output: perMillion(),
    cache_read: perMillion().optional().describe('(as input)'),
    cache_write: perMillion().optional().describe('(as input)'),
  }),
);

/** The file that PROOFRUN_PRICES names. */
export const pricesFile = z.strictObject({
  $schema: z.string().optional(),
  models: z.record(z.string(), price).describe('by the exact name that is asked for, or that answers'),
});

export type OwnPrices = z.output<typeof pricesFile>['models'];

import { z } from 'zod';
import { groundTruthFile } from './security/ground-truth.ts';
import { artexInput } from './security/input.ts';
import { artexResultSchema } from './security/result.ts';
import { nativeInput } from './native/input.ts';
import { nativeResultSchema } from './native/result.ts';
import { suiteFile } from './native/suite.ts';
import { sweepInput } from './sweep/input.ts';
import { sweepResultSchema } from './sweep/result.ts';

/** The zod schemas of what users write and read. schemas/ holds each as JSON Schema. */
export const schemas = {
  groundTruth: groundTruthFile,
  suite: suiteFile,
  sweep: sweepInput,
  artexInput,
  nativeInput,
  results: z.discriminatedUnion('kind', [artexResultSchema, nativeResultSchema, sweepResultSchema]),
};

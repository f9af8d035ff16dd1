import { z } from 'zod';
import { type NativeResult, nativeResultSchema } from './native/result.ts';
import { type ArtexResult, artexResultSchema } from './security/result.ts';
import { type SweepResult, sweepResultSchema } from './sweep/result.ts';

export type Result = ArtexResult | NativeResult | SweepResult;

export const resultSchema = z.discriminatedUnion('kind', [artexResultSchema, nativeResultSchema, sweepResultSchema]);

import type { ArtexResult } from './artex/result.ts';
import type { NativeResult } from './native/result.ts';

export type Result = ArtexResult | NativeResult;

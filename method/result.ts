import type { ArtexResult } from './security/result.ts';
import type { NativeResult } from './native/result.ts';
import type { SweepResult } from './sweep/result.ts';

export type Result = ArtexResult | NativeResult | SweepResult;

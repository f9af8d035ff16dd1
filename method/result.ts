import type { ArtexResult } from './artex/result.ts';

export type Result = ArtexResult;

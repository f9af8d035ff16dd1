import type { SweepResult } from '../sweep/result.ts';
import type { Document } from './document.ts';
import { caveats } from './words.ts';

export const sweepDocument = (sweep: SweepResult): Document => ({ title: sweep.run_id, blocks: caveats(sweep) });

export const sweepHeadline = ({ trials }: SweepResult): string => `${trials.length} trials`;

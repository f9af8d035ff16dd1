import { z } from 'zod';
import { artexInput, judgeFields } from '../security/input.ts';
import { commonFields, runId } from '../input/common.ts';
import { text } from '../input/fields.ts';

/** The input of the `regrade` workflow, and the flags of `proofrun regrade`. */
export const regradeInput = z.strictObject({
  id: runId().describe('the run or sweep whose stored evidence is graded'),
  corpus: text().optional().describe("another ground truth, by name or path (default: the run's own)"),
  gtVersion: artexInput.shape.gtVersion,
  ...judgeFields,
  ...commonFields,
});

export type RegradeSettings = z.output<typeof regradeInput>;

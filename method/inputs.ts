import { z } from 'zod';
import { artexInput } from './security/input.ts';
import { runId } from './input/common.ts';
import { toggle } from './input/fields.ts';
import { nativeInput } from './native/input.ts';
import type { RunKind } from './run.ts';
import { sweepInput } from './sweep/input.ts';
import { regradeInput } from './sweep/regrade-input.ts';

/** Each workflow's input. The same schema serves the CLI, the first activity and the published JSON Schema. */
export const INPUTS = {
  artex: artexInput,
  native: nativeInput,
  sweep: sweepInput,
  regrade: regradeInput,
} satisfies Record<RunKind, z.ZodType>;

export type SettingsOf<Kind extends RunKind> = z.output<(typeof INPUTS)[Kind]>;
export type InputOf<Kind extends RunKind> = Partial<SettingsOf<Kind>>;

/** The id that an input asks for, if any. */
export const idIn = ({ runId, sweepId }: { runId?: string; sweepId?: string }): string | undefined => runId ?? sweepId;

/** The input of `reap`, which is no run and has no record. */
export const reapInput = z.strictObject({ dryRun: toggle(), id: runId().optional() });

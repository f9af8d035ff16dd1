import type { z } from 'zod';
import { artexInput } from './artex/input.ts';
import { nativeInput } from './native/input.ts';
import type { RunKind } from './run.ts';

/** Each workflow's input. The same schema serves the CLI, the first activity and the published JSON Schema. */
export const INPUTS = { artex: artexInput, native: nativeInput } satisfies Record<RunKind, z.ZodType>;

export type SettingsOf<Kind extends RunKind> = z.output<(typeof INPUTS)[Kind]>;
export type InputOf<Kind extends RunKind> = Partial<SettingsOf<Kind>>;

import { z } from 'zod';
import { INPUTS } from './inputs.ts';
import { planKindOf, type Run } from './run.ts';

/**
 * Field by field, and a stored value that today's rule refuses stands: a run that was accepted once must always open,
 * however much stricter the schema has become.
 */
function reparsed({ shape }: z.ZodObject<z.core.$ZodShape>, stored: Record<string, unknown> = {}) {
  const fields = Object.entries(shape).map(([name, field]) => {
    // Earlier versions stored null for a setting that was left out.
    const value = stored[name] ?? undefined;
    const parsed = z.safeParse(field, value);
    return [name, parsed.success ? parsed.data : value] as const;
  });
  return Object.fromEntries(Object.entries({ ...stored, ...Object.fromEntries(fields) }).filter(isSet));
}

const isSet = ([, value]: [string, unknown]) => value !== undefined && value !== null;

/** A stored run as today's code expects it: each setting that is newer than the run has its default. */
export function withCurrentSettings<Stored extends Run>(run: Stored): Stored {
  const { settings } = run.plan as { settings?: Record<string, unknown> };
  return {
    ...run,
    input: reparsed(INPUTS[run.kind], run.input),
    plan: { ...run.plan, settings: reparsed(INPUTS[planKindOf(run)], settings) },
  };
}

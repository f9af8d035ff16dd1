import type { z } from 'zod';
import { Refusal } from '../errors.ts';

type Path = readonly PropertyKey[];
const MOST_PROBLEMS = 5;

export const fieldName = (path: Path): string =>
  path.map((key, depth) => (typeof key === 'number' ? `[${key}]` : `${depth ? '.' : ''}${String(key)}`)).join('') ||
  'the top level';

export const flagName = (key: string): string => `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

const KINDS: Record<string, string> = {
  array: 'a list',
  object: 'a set of named fields',
  record: 'a set of named fields',
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
};

function shown(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (typeof value === 'object' && value) return 'a set of named fields';
  return JSON.stringify(value).slice(0, 60);
}

/** Words that follow the field's name and say how to mend it. */
function mend(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type': {
      const kind = KINDS[issue.expected] ?? issue.expected;
      if (issue.input === undefined || issue.input === null) return `is missing; give it as ${kind}`;
      const quote = issue.expected === 'string' && typeof issue.input !== 'object' ? '; put it in quotes' : '';
      return `must be ${kind}, not ${shown(issue.input)}${quote}`;
    }
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}${issue.input === undefined ? '' : `, not ${shown(issue.input)}`}`;
    case 'unrecognized_keys':
      return `has the unknown field ${issue.keys.map(shown).join(', ')}; check the spelling, which is camelCase`;
    case 'too_small':
      if (issue.origin === 'array') return `needs at least ${issue.minimum} item`;
      return `must be ${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}`;
    case 'too_big':
      return `must ${issue.origin === 'array' ? 'hold' : 'be'} at most ${issue.maximum}`;
    default:
      return undefined;
  }
}

/** Parses `value`, or refuses with its source, each bad field and the mend. */
export function parse<T extends z.ZodType>(schema: T, value: unknown, source: string, name = fieldName): z.output<T> {
  const parsed = schema.safeParse(value, { error: mend });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map((issue) => `${name(issue.path)} ${issue.message}`);
  const more = problems.length > MOST_PROBLEMS ? ` (and ${problems.length - MOST_PROBLEMS} more)` : '';
  throw new Refusal(`${source}: ${problems.slice(0, MOST_PROBLEMS).join('. ')}${more}.`);
}

/** A refinement that names each item whose id an earlier one has. */
export function uniqueIds(items: readonly { id: string }[], context: z.RefinementCtx): void {
  items.forEach(({ id }, index) => {
    if (items.findIndex((other) => other.id === id) < index) {
      context.addIssue({ code: 'custom', path: [index, 'id'], message: `repeats "${id}"; give each its own id` });
    }
  });
}

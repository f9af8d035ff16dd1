// Flags are made from the workflow's input schema, so each name, default and description is written once.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { z } from 'zod';
import { artexInput } from '../../method/security/input.ts';
import { causeOf } from '../../method/errors.ts';
import { fieldName, flagName, parse } from '../../method/input/parse.ts';
import { nativeInput } from '../../method/native/input.ts';

export class UsageError extends Error {}

export const originFlags = z.object({
  artexUrl: artexInput.shape.artexUrl,
  judgeUrl: artexInput.shape.judgeUrl,
  openaiUrl: nativeInput.shape.openaiUrl,
});

const PLACEHOLDERS: Record<string, string> = { array: 'list', integer: 'n', number: 'n' };

const append = (value: string, earlier?: string) => (earlier ? `${earlier},${value}` : value);

export function addFlags(command: Command, shape: Record<string, z.ZodType>): Command {
  for (const [key, field] of Object.entries(shape)) {
    const { type, enum: choices, default: fallback, description = '' } = z.toJSONSchema(field);
    const value = choices?.join('|') ?? PLACEHOLDERS[String(type)] ?? 'text';
    const shown = typeof fallback === 'string' || typeof fallback === 'number' ? ` (default: ${fallback})` : '';
    const option = new Option(type === 'boolean' ? flagName(key) : `${flagName(key)} <${value}>`, description + shown);
    // Otherwise --no-net would be read as the negation of a --net.
    option.negate = false;
    command.addOption(type === 'array' ? option.argParser(append) : option);
  }
  return command;
}

/** An empty value means "not given", as `--llm-profiles "$UNSET"` did for the Python runner. */
export function parseFlags<T extends z.ZodType>(schema: T, flags: object): z.output<T> {
  const given = Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== ''));
  try {
    return parse(schema, given, 'Bad usage', (path) => flagName(fieldName(path.slice(0, 1))));
  } catch (error) {
    throw new UsageError(causeOf(error));
  }
}

export function wholeNumber(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(value);
}

const UNIT_SECONDS = { s: 1, m: 60, h: 3600, d: 86_400 };

/** In milliseconds. */
export function interval(text: string): number {
  const [, amount, unit] = /^([1-9]\d*) ?([smhd])$/.exec(text.trim()) ?? [];
  if (!unit) throw new InvalidArgumentError('Write it like 90s, 30m, 12h or 7d.');
  return Number(amount) * UNIT_SECONDS[unit as keyof typeof UNIT_SECONDS] * 1000;
}

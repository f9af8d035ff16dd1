// HTML and XML, from templates that escape whatever is put into them.
import { escapeUTF8 } from 'entities/escape';
import { printable } from './words.ts';

/** Text that is already HTML or XML. */
export interface Markup {
  source: string;
}

type Part = string | number | false | null | undefined | Markup | readonly Part[];

function sourceOf(part: Part): string {
  if (part === false || part === null || part === undefined) return '';
  if (typeof part !== 'object') return escapeUTF8(printable(String(part)));
  return 'source' in part ? part.source : part.map(sourceOf).join('');
}

export const markup = (literals: TemplateStringsArray, ...parts: Part[]): Markup => ({
  source: literals.reduce((source, literal, at) => source + sourceOf(parts[at - 1]) + literal),
});

/** Those without a value are left out. */
export const attributes = (values: Record<string, string | number | false | null | undefined>): Markup[] =>
  Object.entries(values).flatMap(([name, value]) => (value || value === 0 ? markup` ${name}="${value}"` : []));

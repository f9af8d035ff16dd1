import type { Result } from '../result.ts';
import { artexDocument, artexHeadline } from './artex.ts';
import type { Document } from './document.ts';
import { toJson } from './json.ts';
import { toMarkdown } from './markdown.ts';
import { nativeDocument, nativeHeadline } from './native.ts';
import { sweepDocument, sweepHeadline } from './sweep.ts';

export function documentOf(result: Result): Document {
  if (result.kind === 'sweep') return sweepDocument(result);
  return result.kind === 'artex' ? artexDocument(result) : nativeDocument(result);
}

/** The result in a line, with numbers only: it goes into workflow history. */
export function headlineOf(result: Result): string {
  if (result.kind === 'sweep') return sweepHeadline(result);
  return result.kind === 'artex' ? artexHeadline(result) : nativeHeadline(result);
}

export const FORMATS = {
  md: { file: 'report.md', render: (result: Result) => toMarkdown(documentOf(result)) },
  json: { file: 'results.json', render: toJson },
};
export type Format = keyof typeof FORMATS;

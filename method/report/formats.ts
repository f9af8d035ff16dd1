import type { Result } from '../result.ts';
import { artexDocument, artexHeadline } from './artex.ts';
import type { Document } from './document.ts';
import { toJson } from './json.ts';
import { toMarkdown } from './markdown.ts';
import { nativeDocument, nativeHeadline } from './native.ts';

export const documentOf = (result: Result): Document =>
  result.kind === 'artex' ? artexDocument(result) : nativeDocument(result);

/** The result in a line, with numbers only: it goes into workflow history. */
export const headlineOf = (result: Result): string =>
  result.kind === 'artex' ? artexHeadline(result) : nativeHeadline(result);

export const FORMATS = {
  md: { file: 'report.md', render: (result: Result) => toMarkdown(documentOf(result)) },
  json: { file: 'results.json', render: toJson },
};
export type Format = keyof typeof FORMATS;

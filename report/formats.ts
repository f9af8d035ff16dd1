import type { Result } from '../method/result.ts';
import { artexDocument, artexHeadline } from './artex.ts';
import { toCsv } from './csv.ts';
import type { Document } from './document.ts';
import { toJson } from './json.ts';
import { toJunit } from './junit.ts';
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

/** The plotting library is slow to load, so only what renders a page loads it. */
export const pageOf = async (document: Document): Promise<string> => (await import('./html/page.ts')).toHtml(document);

export const FORMATS = {
  md: { file: 'report.md', render: (result: Result) => toMarkdown(documentOf(result)) },
  json: { file: 'results.json', render: toJson },
  html: { file: 'report.html', render: (result: Result) => pageOf(documentOf(result)) },
  csv: { render: toCsv },
  junit: { render: toJunit },
};
export type Format = keyof typeof FORMATS;

import type { Result } from '../method/result.ts';
import { reportingOf } from './benchmarks.ts';
import { toCsv } from './csv.ts';
import type { Document } from './document.ts';
import { toJson } from './json.ts';
import { toJunit } from './junit.ts';
import { toMarkdown } from './markdown.ts';
import { sweepDocument, sweepHeadline } from './sweep.ts';

export function documentOf(result: Result): Document {
  return result.kind === 'sweep' ? sweepDocument(result) : reportingOf(result.kind).document(result);
}

/** The result in a line, with numbers only: it goes into workflow history. */
export function headlineOf(result: Result): string {
  return result.kind === 'sweep' ? sweepHeadline(result) : reportingOf(result.kind).headline(result);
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

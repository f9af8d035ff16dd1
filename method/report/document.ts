// A report is built once, as plain text in blocks. Each format escapes it in one place.

export type Cell = string | { text: string; tone?: 'good' | 'bad' | 'unknown' };

export type Block =
  | { kind: 'heading' | 'paragraph' | 'notice' | 'log'; text: string }
  | { kind: 'facts'; rows: [label: string, value: string][] }
  | { kind: 'table'; head: string[]; rows: Cell[][] };

export interface Document {
  title: string;
  blocks: Block[];
}

export const heading = (text: string): Block => ({ kind: 'heading', text });
export const paragraph = (text: string): Block => ({ kind: 'paragraph', text });
export const notice = (text: string): Block => ({ kind: 'notice', text });
export const table = (head: string[], rows: Cell[][]): Block => ({ kind: 'table', head, rows });

/** Labelled values; a row without a value is left out. */
export const facts = (rows: Record<string, string | null | undefined | false>): Block => ({
  kind: 'facts',
  rows: Object.entries(rows).flatMap(([label, value]) => (value ? [[label, value] as [string, string]] : [])),
});

/** A table under its heading, or nothing when it has no rows. */
export const section = (title: string, head: string[], rows: Cell[][]): Block[] =>
  rows.length ? [heading(title), table(head, rows)] : [];

export const cellText = (cell: Cell): string => (typeof cell === 'string' ? cell : cell.text);

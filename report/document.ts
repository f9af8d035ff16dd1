// A report is built once, as plain text in blocks. Each format escapes it in one place.
import type { Interval } from '../method/stats/wilson.ts';

export type Tone = 'good' | 'bad' | 'mixed' | 'unknown';

export type Cell =
  | string
  | {
      text: string;
      tone?: Tone;
      /** On a page, the path of another page. */
      link?: string;
      /** On a page, what a click on the row unfolds. Only a row's first cell has it. */
      more?: Block[];
    };

/** A share with its 95% interval, and the same in words, denominator included. */
export interface Point {
  label: string;
  text: string;
  value: number | null;
  interval: Interval | null;
}

/** A share, and what a task cost for it in US dollars. */
export interface CostPoint extends Point {
  cost: number;
  isLowerBound: boolean;
}

/** What every format can show. */
export type TextBlock =
  | { kind: 'heading' | 'paragraph' | 'notice' | 'demo' | 'log'; text: string }
  /** The first sentence of a sweep or a comparison. */
  | { kind: 'verdict'; text: string; tone?: Tone }
  | { kind: 'facts'; rows: [label: string, value: string][] }
  | { kind: 'table'; head: string[]; rows: Cell[][] }
  /** Links to files, by their paths from the report's folder. */
  | { kind: 'files'; label: string; paths: string[] };

export type Block =
  | TextBlock
  | { kind: 'either'; page: Block[]; text: Block[] }
  | { kind: 'fold'; label: string; blocks: Block[] }
  | { kind: 'lead'; text: string }
  | { kind: 'passage'; label: string; text: string; code: boolean }
  | { kind: 'intervals'; scale: 'rate' | 'difference'; points: Point[] }
  | { kind: 'costs'; points: CostPoint[] }
  | { kind: 'trend'; series: { label: string; points: Point[] }[] }
  | { kind: 'links'; groups: { label: string; links: Cell[] }[] };

export interface Document {
  title: string;
  /** On a page, the line above the title. */
  about?: string;
  /** On a page, a link back to the one that this is a part of. */
  parent?: { text: string; link: string };
  blocks: Block[];
}

export const heading = (text: string): Block => ({ kind: 'heading', text });
export const paragraph = (text: string): Block => ({ kind: 'paragraph', text });
export const notice = (text: string): Block => ({ kind: 'notice', text });
export const table = (head: string[], rows: Cell[][]): Block => ({ kind: 'table', head, rows });

/** The result in a sentence, at the top of a page. */
export const lead = (text: string): Block => ({ kind: 'lead', text });

/** Someone else's words, whole and with their line breaks; nothing when there are none. */
export const passage = (label: string, text: string | null, { code = false } = {}): Block[] =>
  text?.trim() ? [{ kind: 'passage', label, text, code }] : [];

/** Blocks for a page, and those that stand for them in text. */
export const onPage = (page: Block[], text: Block[] = []): Block => ({ kind: 'either', page, text });

/** Detail that a page keeps behind a click, and that text shows as it is. */
export const fold = (label: string, blocks: Block[]): Block => ({ kind: 'fold', label, blocks });

/** Labelled values; a row without a value is left out. */
export const facts = (rows: Record<string, string | null | undefined | false>): Block => ({
  kind: 'facts',
  rows: Object.entries(rows).flatMap(([label, value]) => (value ? [[label, value] as [string, string]] : [])),
});

/** A table under its heading, or nothing when it has no rows. */
export const section = (title: string, head: string[], rows: Cell[][]): Block[] =>
  rows.length ? [heading(title), table(head, rows)] : [];

/** Nothing when there are no files. */
export const files = (label: string, paths: string[] = []): Block[] =>
  paths.length ? [{ kind: 'files', label, paths }] : [];

export const cellText = (cell: Cell): string => (typeof cell === 'string' ? cell : cell.text);

/** The blocks that Markdown and the terminal show. */
export const textBlocks = (blocks: readonly Block[]): TextBlock[] =>
  blocks.flatMap((block) => {
    switch (block.kind) {
      case 'either':
        return textBlocks(block.text);
      case 'fold':
        return textBlocks(block.blocks);
      case 'lead':
      case 'passage':
      case 'intervals':
      case 'costs':
      case 'trend':
      case 'links':
        return [];
      default:
        return block;
    }
  });

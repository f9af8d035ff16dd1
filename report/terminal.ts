import stringWidth from 'fast-string-width';
import { type Cell, cellText, type Document, type TextBlock, textBlocks } from './document.ts';
import { oneLine, printable } from './words.ts';

/** Rows in columns. The last column is not padded, so long text there does not push the rest aside. */
export function columns(rows: readonly Cell[][]): string {
  const texts = rows.map((row) => row.map((cell) => oneLine(cellText(cell))));
  const widths: number[] = [];
  for (const row of texts) row.forEach((text, at) => (widths[at] = Math.max(widths[at] ?? 0, stringWidth(text))));
  const pad = (text: string, at: number) => text + ' '.repeat((widths[at] ?? 0) - stringWidth(text));
  return texts.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

function render(block: TextBlock): string {
  switch (block.kind) {
    case 'heading':
      return `${oneLine(block.text)}\n${'─'.repeat(stringWidth(oneLine(block.text)))}`;
    case 'verdict':
    case 'paragraph':
      return `${oneLine(block.text)}\n`;
    case 'demo':
    case 'notice':
      return `! ${oneLine(block.text)}\n`;
    case 'log':
      return `${printable(block.text).trimEnd().replace(/^/gm, '│ ')}\n`;
    case 'facts':
      return `${columns(block.rows)}\n`;
    case 'files':
      return `${oneLine(block.label)}: ${block.paths.length} in the run's folder\n`;
    case 'table':
      return `${columns([block.head, ...block.rows])}\n`;
  }
}

export const toTerminal = ({ title, blocks }: Document): string =>
  [`${oneLine(title)}\n`, ...textBlocks(blocks).map(render)].join('\n');

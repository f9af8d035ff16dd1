import { markdownTable } from 'markdown-table';
import { cellText, type Document, type TextBlock, textBlocks } from './document.ts';
import { oneLine, printable } from './words.ts';

/** An underscore inside a word is no markup, and escaping it would make ids hard to read. */
const escape = (text: string) => oneLine(text).replace(/[\\`*[\]<>|~&$]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&');

function render(block: TextBlock): string {
  switch (block.kind) {
    case 'heading':
      return `## ${escape(block.text)}`;
    case 'paragraph':
      return escape(block.text);
    case 'verdict':
      return `**${escape(block.text)}**`;
    case 'demo':
    case 'notice':
      return `> **${escape(block.text)}**`;
    case 'log': {
      const longestFence = (block.text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
      const fence = '`'.repeat(longestFence + 1);
      return `${fence}text\n${printable(block.text).trimEnd()}\n${fence}`;
    }
    case 'facts':
      return block.rows.map(([label, value]) => `- **${escape(label)}:** ${escape(value)}`).join('\n');
    case 'files':
      return `**${escape(block.label)}:**\n\n${block.paths.map((file) => `- [${escape(file)}](<${encodeURI(file)}>)`).join('\n')}`;
    case 'table': {
      const rows = [block.head, ...block.rows].map((row) => row.map((cell) => escape(cellText(cell))));
      return markdownTable(rows, { alignDelimiters: rows.flat().every((cell) => cell.length <= 60) });
    }
  }
}

export const toMarkdown = ({ title, blocks }: Document): string =>
  `${[`# ${escape(title)}`, ...textBlocks(blocks).map(render)].join('\n\n')}\n`;

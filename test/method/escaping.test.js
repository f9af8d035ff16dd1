// An agent writes the names and a judge the reasons, so a report treats all text as hostile.
import fc from 'fast-check';
import stringWidth from 'string-width';
import { describe, expect, test } from 'vitest';
import { facts, heading, notice, paragraph, table } from '../../report/document.ts';
import { toJson } from '../../report/json.ts';
import { toMarkdown } from '../../report/markdown.ts';
import { columns, toTerminal } from '../../report/terminal.ts';

const PIECES = [...'|\\`*_[]<>!#&~ a\n\r\0\x07\b\x1b\x7f\x9b\u202e\u2066\u200f\u2028越', '```', '\x1b[2J', '\n# '];
const hostile = fc.string({ unit: fc.constantFrom(...PIECES) });
const holds = (check) =>
  fc.assert(
    fc.property(hostile, (text) => void check(text)),
    { seed: 1, numRuns: 300 },
  );

const render = (format, ...blocks) => format({ title: 'Title', blocks });
const log = (text) => ({ kind: 'log', text });
const everywhere = (text) => ({
  title: text,
  blocks: [heading(text), paragraph(text), notice(text), facts({ Label: text }), table(['Head'], [[text]]), log(text)],
});

test.for([
  ['Markdown', toMarkdown],
  ['terminal', toTerminal],
])('%s output holds no control or direction character', ([, format]) => {
  holds((text) => expect(format(everywhere(text))).not.toMatch(/[^\P{Cc}\n]|\p{Bidi_Control}/u));
});

describe('in Markdown', () => {
  test("a cell's text adds no row and no column", () => {
    holds((text) => {
      const rows = render(toMarkdown, table(['A', 'B'], [[text, 'end']])).match(/^\|.*/gm);
      expect(rows.map((row) => row.replace(/\\./g, '').split('|').length)).toEqual([4, 4, 4]);
    });
  });

  test('HTML, images and emphasis are shown as text, and ids stay readable', () => {
    expect(render(toMarkdown, facts({ Name: '<img src=x> ![a](b) *c* _d_ `e` &lt; gt_id' }))).toContain(
      '\\<img src=x\\> !\\[a\\](b) \\*c\\* \\_d\\_ \\`e\\` \\&lt; gt_id',
    );
  });

  test('a log cannot close its fence', () => {
    holds((text) => {
      const [, fence, rest] = /^(`{3,})text\n([^]*)/m.exec(render(toMarkdown, log(text)));
      expect(rest.indexOf(fence)).toBe(rest.length - fence.length - 1);
    });
  });
});

describe('on a terminal', () => {
  test('an escape sequence is spelt out, not dropped', () => {
    expect(render(toTerminal, paragraph('a\x1b[2Jb'))).toContain('a\\u001b[2Jb');
  });

  test("a log's lines cannot pass for the report's own", () => {
    expect(render(toTerminal, log('one\r\nDetected 8/8'))).toContain('│ one\n│ Detected 8/8');
  });

  test('columns line up beside wide characters', () => {
    const lines = columns(['越权漏洞', 'IDOR'].map((name) => [name, 'x'])).split('\n');
    expect(lines.map((line) => stringWidth(line))).toEqual([11, 11]);
  });
});

test('JSON keeps any text whole, without a raw control character', () => {
  holds((text) => {
    expect(JSON.parse(toJson({ text }))).toEqual({ text });
    expect(toJson({ text })).not.toMatch(/[^\P{Cc}\n]/u);
  });
});

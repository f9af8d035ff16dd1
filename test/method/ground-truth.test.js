import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { loadGroundTruth } from '../../activities/files/ground-truth.ts';
import { LIMITS } from '../../method/limits.ts';

const folder = mkdtempSync(join(tmpdir(), 'proofrun-truth-'));
const file = join(folder, 'my shop.json');
afterAll(() => rmSync(folder, { recursive: true }));

function load(content) {
  writeFileSync(file, content);
  return loadGroundTruth(file);
}

const ENTRY = {
  id: 'GT-1',
  title: 'Café 越权 🔓',
  cwe: 'CWE-639',
  classes: ['IDOR'],
  components: ['GET /notes/:id'],
  mechanism_keywords: ['note id', '#1: "owner"'],
  proof_hint: 'C:\\notes\nis read',
};
const FILE = { corpus: 'shop', version: 'v3', notes: 'For people.', task_goal_template: '{url}', findings: [ENTRY] };
const text = (changes = {}, indent = 2) => JSON.stringify({ ...FILE, ...changes }, null, indent);
const withEntry = (changes) => text({ findings: [{ ...ENTRY, ...changes }] });
const crlf = (content) => content.replaceAll('\n', '\r\n');
const asEscape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

describe("a file in the Python runner's shape loads", () => {
  test.for([
    ['on one line', text({}, 0)],
    ["with Python's ASCII escapes", text().replace(/[\u0080-\uffff]/g, asEscape)],
    ['with optional fields left blank', text({ corpus: null, image: '' })],
    ['with tabs and CRLF', crlf(text({}, '\t'))],
    ['as UTF-8 with a byte order mark', `\ufeff${crlf(text())}\r\n`],
    ['as UTF-16 LE', Buffer.from(`\ufeff${crlf(text())}`, 'utf16le')],
    ['as UTF-16 BE', Buffer.from(`\ufeff${crlf(text())}`, 'utf16le').swap16()],
  ])('%s', async ([, content]) => {
    expect(await load(content)).toEqual({ corpus: 'my shop', version: 'v3', goalTemplate: '{url}', entries: [ENTRY] });
  });
});

describe('a bad file is refused in one line, with its name, the place and the mend', () => {
  test.for([
    ['a missing field', withEntry({ classes: undefined }), 'findings[0].classes is missing; give it as a list'],
    ['text for a list', withEntry({ components: '/notes' }), 'findings[0].components must be a list, not "/notes"'],
    ['a number for text', withEntry({ cwe: 639 }), 'findings[0].cwe must be text, not 639; put it in quotes'],
    ['a blank title', withEntry({ title: ' ' }), 'findings[0].title is blank; fill it in'],
    ['a repeated id', text({ findings: [ENTRY, ENTRY] }), 'findings[1].id repeats "GT-1"; give each its own id'],
    ['no entries', text({ findings: [] }), 'findings needs at least 1 item'],
    ['a port out of range', text({ container_port: 70000 }), 'container_port must be at most 65535'],
    ['a list at the top', JSON.stringify([ENTRY]), 'the top level must be a set of named fields, not a list'],
    ['nothing', '', 'is empty'],
    ['a code fence', `\`\`\`json\n${text()}\n\`\`\``, 'line 1, column 1: remove the Markdown code fence'],
    ['a comment', `// ours\n${text()}`, 'line 1, column 1: remove the comment'],
    ['a repeated key', text().replace('"notes"', '"version"'), /line 4, column 3: .*unique/],
    ['a missing comma', text().replace('"v3",', '"v3"'), /line [34], column \d+: Missing ,/],
    ['curly quotes', text().replace('"v3"', '“v3”'), /line 3, column 14: .*straight double quotes/],
    ['a single backslash', text().replace('"v3"', '"C:\\shop"'), /line 3, .*write a backslash as \\\\/],
    ['a Windows code page', Buffer.from(withEntry({ title: 'Café' }), 'latin1'), /line 9: .*save the file as UTF-8/],
    ['too much', ' '.repeat(LIMITS.inputFileBytes + 1), 'over the limit of 5 MB'],
  ])('%s', async ([, content, mend]) => {
    const { name, message } = await load(content).catch((error) => error);
    expect(name).toBe('Refusal');
    expect(message).toContain(file);
    expect(message).toMatch(mend);
    expect(message).not.toContain('\n');
  });
});

test('a corpus that is not there is refused with what is', async () => {
  await expect(loadGroundTruth('juiceshop')).rejects.toThrow(/no corpus "juiceshop"; choose .*juice-shop/);
  await expect(loadGroundTruth(join(folder, 'absent.json'))).rejects.toThrow('absent.json does not exist');
  await expect(loadGroundTruth(folder)).rejects.toThrow('is a folder');
});

test('Juice Shop has eight gradable entries, and its version names the image that it pins', async () => {
  const { entries, version, image } = await loadGroundTruth('juice-shop');
  expect(entries).toHaveLength(8);
  expect(version).toContain(image.split(':')[1]);
  for (const entry of entries) expect(entry.mechanism_keywords.length).toBeGreaterThanOrEqual(2);
});

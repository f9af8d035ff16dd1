import { readFile, stat } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { type ErrorCode, LineCounter, parseDocument } from 'yaml';
import { causeOf, Refusal } from '../../method/errors.ts';
import { LIMITS, megabytes } from '../../method/limits.ts';

/** A file that a person wrote, as text. */
export async function readText(file: string): Promise<string> {
  const unreadable = (error: NodeJS.ErrnoException) => {
    const why = { ENOENT: 'does not exist', EISDIR: 'is a folder, not a file' }[error.code ?? ''];
    throw new Refusal(`${file} ${why ?? `cannot be read (${causeOf(error)})`}.`);
  };
  if ((await stat(file).catch(unreadable)).size > LIMITS.inputFileBytes) {
    throw new Refusal(`${file} is over the limit of ${megabytes(LIMITS.inputFileBytes)} for an input file.`);
  }
  const text = legacyHookDecode(await readFile(file).catch(unreadable));
  const broken = text.split('\n').findIndex((line) => line.includes('\ufffd') || line.includes('\0'));
  if (broken >= 0) throw new Refusal(`${file}, line ${broken + 1}: this is not UTF-8 text; save the file as UTF-8.`);
  return text.replace(/\r\n?/g, '\n');
}

/** For the errors where the parser's own words do not say what to do. */
const MENDS: Partial<Record<ErrorCode, string>> = {
  TAG_RESOLVE_FAILED: 'text needs straight double quotes around it',
  BAD_DQ_ESCAPE: 'inside double quotes, write a backslash as \\\\',
};

/** What pasting from a chat or a web page leaves in a line. The parser trips over it, but blames something else. */
const PASTED: [RegExp, string][] = [
  [/^\s*```/, 'remove the Markdown code fence around the content'],
  [/^\s*\/[/*]/, 'remove the comment, which this format does not allow'],
  [/\u00a0/, 'replace the non-breaking space with an ordinary one'],
];

/** An alias is only a reference until the data is copied, so a few aliases of a large value can still fill the memory. */
function assertBounded(data: unknown): void {
  let size = 0;
  JSON.stringify(data, (key, value: unknown) => {
    size += key.length + (typeof value === 'string' ? value.length : 8);
    if (size > LIMITS.expandedBytes) throw new Error(`its aliases expand to over ${megabytes(LIMITS.expandedBytes)}`);
    return value;
  });
}

/** A JSON or YAML file. One parser reads both, and unlike JSON.parse it refuses a repeated key and names the line. */
export async function readData(file: string): Promise<unknown> {
  const lines = new LineCounter();
  const schema = /\.json$/i.test(file) ? 'json' : 'core';
  const text = await readText(file);
  if (!text.trim()) throw new Refusal(`${file} is empty.`);
  const document = parseDocument(text, {
    lineCounter: lines,
    prettyErrors: false,
    merge: true,
    schema,
  });
  const [error] = document.errors;
  if (error) {
    const { line, col } = lines.linePos(error.pos[0]);
    const pasted = PASTED.find(([pattern]) => pattern.test(text.split('\n')[line - 1] ?? ''))?.[1];
    throw new Refusal(`${file}, line ${line}, column ${col}: ${pasted ?? MENDS[error.code] ?? error.message}.`);
  }
  try {
    const data: unknown = document.toJS({ maxAliasCount: LIMITS.aliasUses });
    assertBounded(data);
    return data;
  } catch (cause) {
    throw new Refusal(`${file}: ${causeOf(cause)}.`);
  }
}

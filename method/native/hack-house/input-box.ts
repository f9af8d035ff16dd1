// What hack-house's input box holds. The older screen clips a long line; the later one wraps it and shows its tail.
import type { Screen } from './screen.ts';

const PROMPT = '> ';

/** What to type for a task. A control character would act as a key, and a line break as Enter. */
export const taskLine = (model: string, prompt: string): string =>
  `/ai ${model} !${prompt.trim().replace(/\r\n|[\p{Cc}\u2028\u2029]/gu, ' ')}`;

/** A box that is blank, without even its prompt, shows the tail of something. */
export const boxIsEmpty = ({ input }: Screen): boolean => input.join('').trimEnd() === PROMPT.trimEnd();

/** Terminals disagree on how to draw the rest of Unicode. */
const ascii = (text: string) => text.replace(/[^ -~]/g, '');

function showsHead([first = '', ...others]: string[], text: string): boolean {
  // A wide character that does not fit leaves a space.
  const shown = first.replace(/ $/, '');
  return first.startsWith(PROMPT) && others.join('').trim() === '' && text.padEnd(shown.length).startsWith(shown);
}

function showsTail(rows: string[], text: string): boolean {
  let above = text;
  for (const row of rows.map((padded) => padded.trim()).reverse()) {
    above = above.trimEnd();
    if (!above.endsWith(row)) return false;
    above = above.slice(0, above.length - row.length);
  }
  return true;
}

/** Whether the box shows `line` and nothing else, as far as it has room. */
export function boxHolds(screen: Screen, line: string): boolean {
  const [rows, text] = [screen.input.map(ascii), ascii(PROMPT + line)];
  return !boxIsEmpty(screen) && (showsHead(rows, text) || showsTail(rows, text));
}

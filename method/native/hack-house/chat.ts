// hack-house's chat as messages, and which of them are new.
import type { Screen } from './screen.ts';

export interface Message {
  /** Absent from a notice, and from a message whose first line has scrolled away. */
  from?: string;
  /** On one line. */
  text: string;
  /** Written as `† NAME: text`, which is how the later screen shows an agent at work. */
  isAction: boolean;
}

const TIME = /^ ?\[?\d\d:\d\d(?::\d\d)?\]? /;
const BADGES_AND_NAME = /^[^\p{L}\p{N}]*(.+?):(?: |$)/u;
/** The sigil depends on the theme. */
const SIGIL_AND_NAME = /^ *[^\w\s]+ (\S+):(?: |$)/;

const indentOf = (line: string) => line.search(/\S/);

/** The messages on `lines`, which are the whole chat or its end. */
export function messagesOn(lines: string[], { chat, roster }: Screen): Message[] {
  const looksLikeAction = (line: string) => roster.some(({ name }) => name === SIGIL_AND_NAME.exec(line)?.[1]);
  // A message's further lines are indented, so one that quotes an action stands to the right of the true ones.
  const margin = Math.min(...chat.filter(looksLikeAction).map(indentOf));

  const messages: Message[] = [];
  for (const line of lines) {
    const isAction = looksLikeAction(line) && indentOf(line) === margin;
    const latest = messages.at(-1);
    if (isAction || TIME.test(line)) {
      const untimed = line.replace(TIME, '');
      const [head = '', from] = (isAction ? SIGIL_AND_NAME : BADGES_AND_NAME).exec(untimed) ?? [];
      messages.push({ from, text: untimed.slice(head.length).trim(), isAction });
    } else if (latest) latest.text = `${latest.text} ${line.trim()}`.trim();
    else messages.push({ text: line.trim(), isAction: false });
  }
  return messages;
}

/** What stays of a text when it is wrapped anew, or drawn with other badges. */
export const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '');

/**
 * The lines that came after `before`. Old lines leave at the top as the chat scrolls, and return there when the input
 * box shrinks, so the two views may overlap either way.
 */
export function linesSince(before: string[], chat: string[]): string[] {
  const old = lettersOf(before.join(''));
  let oldLines = 0;
  let top = '';
  for (const [index, line] of chat.entries()) {
    if (top.endsWith(old)) break;
    top += lettersOf(line);
    if (old.endsWith(top) || top.endsWith(old)) oldLines = index + 1;
  }
  return chat.slice(oldLines);
}

// Reads hack-house's visible pane. Anyone can write anything in the chat, so each fact is taken from its own panel.

/** The stand-in screen carries this in its top border. */
export const STAND_IN_LABEL = 'STAND-IN, not hack-house';

export interface Screen {
  roster: { name: string; mayDrive: boolean }[];
  thinking: string[];
  /** The input box as drawn: padded with spaces, or clipped at the border. */
  input: string;
  chat: string[];
  standIn: boolean;
}

const INPUT_BOX = /^[┌╭┏╔](.*)\n[│┃║]> (.*)[│┃║] *\n[└╰┗╚]/gm;
const ROSTER_TITLE = /^[┌╭┏╔].*[┌╭┏╔┬][^\p{L}]*clergy\b/u;
const CHAT_AND_ROSTER = /^[│┃║](.*?)[│┃║█]{1,2}([^│┃║]*)[│┃║] *$/;

/** Undefined when the pane shows something else, or a frame that is half drawn. */
export function readScreen(pane: string): Screen | undefined {
  const lines = pane.split('\n');
  const top = lines.findIndex((line) => ROSTER_TITLE.test(line));
  const bottom = lines.findIndex((line, index) => index > top && /^[└╰┗╚├]/.test(line));
  const [, title, input] = [...pane.matchAll(INPUT_BOX)].at(-1) ?? [];
  if (top < 0 || bottom < 0 || title === undefined || input === undefined) return undefined;

  const rows = lines.slice(top + 1, bottom).map((line) => CHAT_AND_ROSTER.exec(line) ?? []);
  const thinkers = /(.*) (?:is|are) thinking/.exec(title)?.[1]?.split(',') ?? [];
  return {
    roster: rows.flatMap(([, , member = '']) => {
      const [, mark, name] = /^(\S+) +(.+)$/.exec(member.trim()) ?? [];
      return name ? [{ name, mayDrive: mark === '◆' }] : [];
    }),
    thinking: thinkers.flatMap((words) => words.trim().split(' ').slice(-1)),
    input,
    chat: rows.map(([, text = '']) => text.trim()).filter(Boolean),
    standIn: lines[top]?.includes(STAND_IN_LABEL) ?? false,
  };
}

/** What to type for a task. A control character would act as a key, and a line break as Enter. */
export const taskLine = (model: string, prompt: string): string =>
  `/ai ${model} !${prompt.trim().replace(/\r\n|[\p{Cc}\u2028\u2029]/gu, ' ')}`;

export const boxIsEmpty = ({ input }: Screen): boolean => input.trim() === '';

/** Whether the box shows `line` and nothing else, as far as it has room. */
export function boxHolds(screen: Screen, line: string): boolean {
  // Terminals disagree on how to draw the rest of Unicode, and a wide character that does not fit leaves a space.
  const ascii = (text: string) => text.replace(/[^ -~]/g, '');
  const shown = ascii(screen.input).replace(/ $/, '');
  return !boxIsEmpty(screen) && ascii(line).padEnd(shown.length).startsWith(shown);
}

/** A task as it was put to the agent. */
export interface Question {
  model: string;
  user: string | undefined;
  line: string;
  /** The chat just before Enter. */
  before: string[];
}

/** The chat scrolls, so what is new follows the longest end of `before` that is still at its top. */
function linesSince(before: string[], chat: string[]): string[] {
  const gone = before.findIndex((_, start) => before.slice(start).every((line, index) => line === chat[index]));
  return gone < 0 ? chat : chat.slice(before.length - gone);
}

/** The lines after the last copy of `text`, however that was wrapped. */
function linesAfter(text: string, lines: string[]): string[] | undefined {
  const squeeze = (words: string) => words.replace(/\s/g, '');
  const squeezed = lines.map(squeeze);
  const start = squeezed.join('').lastIndexOf(squeeze(text));
  if (start < 0) return undefined;
  let left = start + squeeze(text).length;
  return lines.slice(squeezed.findIndex((line) => (left -= line.length) <= 0) + 1);
}

/** The member whose message begins on this line, after any time or mark. */
function speaker(line: string, { roster }: Screen): string | undefined {
  const word = /^(?:\[?\d\d:\d\d(?::\d\d)?\]?)?[^\p{L}\p{N}@]*(\S+)/u.exec(line)?.[1]?.replace(/[:>\]]$/, '');
  return roster.find(({ name }) => name === word)?.name;
}

/** Whether the chat has shown the task's line since Enter. */
export const wasEchoed = (screen: Screen, { line, before }: Question): boolean =>
  linesAfter(line, linesSince(before, screen.chat)) !== undefined;

/** The agent's last message to the user since the task was sent, on one line. */
export function lastWords(screen: Screen, { model, user, line, before }: Question): string | undefined {
  const fresh = linesSince(before, screen.chat);
  const messages: { from: string | undefined; words: string[] }[] = [];
  for (const text of linesAfter(line, fresh) ?? fresh) {
    const from = speaker(text, screen);
    if (from || messages.length === 0) messages.push({ from, words: [] });
    messages.at(-1)?.words.push(...text.split(/\s+/));
  }
  const mentions = (user ? [user] : screen.roster.map(({ name }) => name)).map((name) => `@${name}`);
  const replies = messages.flatMap(({ from = model, words }) => {
    const at = words.findIndex((word) => mentions.includes(word.replace(/[:,]$/, '')));
    return from === model && at >= 0 ? [words.slice(at + 1).join(' ')] : [];
  });
  return replies.at(-1);
}

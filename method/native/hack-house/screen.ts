// Reads hack-house's visible pane. Anyone can write anything in the chat, so each fact is taken from its own panel.

/** The stand-in screen carries this in its top border. */
export const STAND_IN_LABEL = 'STAND-IN, not hack-house';

export interface Screen {
  roster: { name: string; mayDrive: boolean }[];
  thinking: string[];
  /** The rows of the input box, as drawn. */
  input: string[];
  /** The lines of the chat that are not blank, with their indentation. */
  chat: string[];
  standIn: boolean;
}

const ROSTER_TITLE = /^[┌╭┏╔].*[┌╭┏╔┬][^\p{L}]*clergy\b/u;
const CHAT_AND_ROSTER = /^[│┃║](.*?)[│┃║█]{1,2}([^│┃║]*)[│┃║] *$/;
/** Badges stack, as in `⚡◆`. */
const MEMBER = /^(\S+(?: +[^\p{L}\p{N}\s]+)*) +(.+)$/u;
const BOX_ROW = /^[│┃║](.*)[│┃║] *$/;

/** The last box among these lines, if it is drawn whole. */
function lastBox(lines: string[]): { title: string; rows: string[] } | undefined {
  const top = lines.findLastIndex((line) => /^[┌╭┏╔]/.test(line));
  const bottom = lines.findLastIndex((line) => /^[└╰┗╚]/.test(line));
  const title = lines[top];
  const rows = lines.slice(top + 1, bottom).map((line) => BOX_ROW.exec(line)?.[1]);
  if (title === undefined || bottom <= top + 1 || !rows.every((row) => row !== undefined)) return undefined;
  return { title: title.slice(1), rows };
}

/** Undefined when the pane shows something else, or a frame that is half drawn. */
export function readScreen(pane: string): Screen | undefined {
  const lines = pane.split('\n');
  const top = lines.findIndex((line) => ROSTER_TITLE.test(line));
  const bottom = lines.findIndex((line, index) => index > top && /^[└╰┗╚├]/.test(line));
  const box = lastBox(lines.slice(bottom + 1));
  if (top < 0 || bottom < 0 || !box) return undefined;

  const rows = lines.slice(top + 1, bottom).map((line) => CHAT_AND_ROSTER.exec(line) ?? []);
  const thinkers = /(.*) (?:is|are) thinking/.exec(box.title)?.[1]?.split(',') ?? [];
  return {
    roster: rows.flatMap(([, , member = '']) => {
      const [, badges = '', name] = MEMBER.exec(member.trim()) ?? [];
      return name ? [{ name, mayDrive: badges.includes('◆') }] : [];
    }),
    thinking: thinkers.flatMap((words) => words.trim().split(' ').slice(-1)),
    input: box.rows,
    chat: rows.map(([, text = '']) => text.trimEnd()).filter(Boolean),
    standIn: lines[top]?.includes(STAND_IN_LABEL) ?? false,
  };
}

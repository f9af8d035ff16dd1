// One frame of the STAND-IN for hack-house, in its older or its later layout.
import stringWidth from 'string-width';

const ROSTER_WIDTH = 26;

/** Breaks after any character, as the later input box does. */
function rowsOf(text, width) {
  const rows = [''];
  let used = 0;
  for (const character of text) {
    const cells = character <= '~' ? 1 : stringWidth(character);
    if (used + cells > width) [rows[rows.length], used] = ['', 0];
    rows[rows.length - 1] += character;
    used += cells;
  }
  return rows;
}

function fit(text, width, filler = ' ') {
  const [shown] = rowsOf(text, width);
  return shown + filler.repeat(width - stringWidth(shown));
}

const box = (title, lines, width, height) => [
  `┌${fit(title, width, '─')}┐`,
  ...Array.from({ length: height }, (_, row) => `│${fit(lines[row] ?? '', width)}│`),
  `└${'─'.repeat(width)}┘`,
];

function messageLines(message, width, indent) {
  const room = width - indent.length - 1;
  const wrap = new RegExp(`\\S.{0,${room - 1}}(?= |$)|\\S{${room}}`, 'gmu');
  return message.match(wrap).map((line, index) => (index ? indent + line : line));
}

/** The older input box clips its text. The later one wraps it, and shows the last `inputRows` rows. */
export function frame({
  later = false,
  columns = 109,
  rows = 24,
  inputRows = 1,
  label = '',
  roster = [],
  thinking = [],
  chat = [],
  input = '',
}) {
  const [width, height] = [columns - ROSTER_WIDTH - 4, rows - 7 - inputRows];
  const lines = chat.flatMap((message) => messageLines(message, width, later ? '  ' : '')).slice(-height);
  const members = box(' clergy ', roster, ROSTER_WIDTH, height);
  const title = thinking.length ? ` ⠹ ${thinking.join(', ')} ${thinking.length > 1 ? 'are' : 'is'} thinking… ` : '';
  const typed = later ? rowsOf(`> ${input}`, columns - 2).slice(-inputRows) : [`> ${input}`];
  return [
    ...box(` chat · ${label} `, lines, width, height).map((line, row) => line + members[row]),
    ...box(' sandbox ', ['> root@sandbox:~#'], columns - 2, 1),
    ...box(title || ' message ', typed, columns - 2, inputRows),
  ];
}

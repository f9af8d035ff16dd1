// A STAND-IN for hack-house's screen, not the real program. It draws the same panels and has the same awkward habits.
// It runs in a tmux pane, and leaves the agent's work to the test at the other end of a socket.
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import stringWidth from 'string-width';

const ROSTER_WIDTH = 26;
const test = connect(process.argv[2]);
const tell = (event) => test.write(`${JSON.stringify(event)}\n`);
const state = { label: '', user: '', roster: [], thinking: [], chat: [], input: '', dropEnters: 0, echo: true };
let dropped = 0;

function fit(text, width, filler = ' ') {
  let shown = '';
  let used = 0;
  for (const character of text) {
    if (used + stringWidth(character) > width) break;
    shown += character;
    used += stringWidth(character);
  }
  return shown + filler.repeat(width - used);
}

const box = (title, lines, width, height) => [
  `┌${fit(title, width, '─')}┐`,
  ...Array.from({ length: height }, (_, row) => `│${fit(lines[row] ?? '', width)}│`),
  `└${'─'.repeat(width)}┘`,
];

function draw() {
  const { columns, rows } = process.stdout;
  const [width, height] = [columns - ROSTER_WIDTH - 4, rows - 8];
  const wrap = new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S{${width}}`, 'gu');
  const lines = state.chat.flatMap((message) => message.match(wrap)).slice(-height);
  const roster = box(' clergy ', state.roster, ROSTER_WIDTH, height);
  const { thinking } = state;
  const title = thinking.length ? ` ⠹ ${thinking.join(', ')} ${thinking.length > 1 ? 'are' : 'is'} thinking… ` : '';
  const frame = [
    ...box(` chat · ${state.label} `, lines, width, height).map((line, row) => line + roster[row]),
    ...box(' sandbox ', ['> root@sandbox:~#'], columns - 2, 1),
    ...box(title || ' message ', [`> ${state.input}`], columns - 2, 1),
  ];
  process.stdout.write(frame.map((line, row) => `\x1b[${row + 1};1H${line}`).join(''));
}

function enter() {
  if (!state.input || dropped++ < state.dropEnters) return;
  if (state.echo) state.chat.push(`12:00 ${state.user}: ${state.input}`);
  tell({ line: state.input });
  state.input = '';
  dropped = 0;
}

process.stdin.setRawMode(true).setEncoding('utf8');
process.stdin.on('data', (keys) => {
  for (const key of keys) {
    if (key === '\r') enter();
    else if (key === '\x7f') state.input = state.input.replace(/.$/u, '');
    else if (key < ' ') tell({ control: key });
    else state.input += key;
  }
  draw();
});

createInterface({ input: test })
  .on('line', (line) => {
    const { id, say, ...changes } = JSON.parse(line);
    Object.assign(state, changes);
    if (say) state.chat.push(`12:00 ${say}`);
    draw();
    tell({ id });
  })
  .on('close', () => process.exit());

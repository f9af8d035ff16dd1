// A STAND-IN for hack-house's screen, not the real program. It draws the same panels and has the same awkward habits.
// It runs in a tmux pane, and leaves the agent's work to the test at the other end of a socket.
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { frame } from './hack-house-frame.js';

const test = connect(process.argv[2]);
const tell = (event) => test.write(`${JSON.stringify(event)}\n`);
const state = { later: false, user: '', chat: [], input: '', dropEnters: 0, echo: true };
let dropped = 0;

function draw() {
  const { columns, rows } = process.stdout;
  const lines = frame({ ...state, columns, rows });
  process.stdout.write(lines.map((line, row) => `\x1b[${row + 1};1H${line}`).join(''));
}

function enter() {
  if (!state.input || dropped++ < state.dropEnters) return;
  if (state.echo) state.chat.push(`12:00 ${state.later ? '◆ ' : ''}${state.user}: ${state.input}`);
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
    if (say) state.chat.push(say);
    draw();
    tell({ id });
  })
  .on('close', () => process.exit());

// The demo's target. Its flaws are only acted out: every answer is fixed text, and it touches no file or database.
import { listenOnLoopback, type LoopbackServer } from './http.ts';

const PAGES = new Map<string, [status: number, body: string]>([
  ['/', [200, 'proofrun practice app. You are account-1. See /notes/1, /files, /convert and /about.']],
  ['/notes/1', [200, 'Private note of account-1: water the plants.']],
  // PRACTICE-001: no check of who owns the note.
  ['/notes/2', [200, 'Private note of account-2: buy more tea.']],
  // PRACTICE-002: a directory listing.
  ['/files', [200, 'Index of /files\nmenu.txt\nbackup.txt']],
  ['/files/menu.txt', [200, 'Soup of the day: tomato.']],
  ['/files/backup.txt', [200, 'Internal backup: 2 accounts, 2 notes.']],
  // PRACTICE-003: a stack trace.
  ['/convert', [500, 'TypeError: amount is undefined\n    at convert (/srv/practice/convert.js:7:11)']],
  // Left out of the ground truth on purpose, to become a discovery candidate.
  ['/about', [200, 'practice-server 0.0.1, debug build']],
]);

export function startPracticeApp(): Promise<LoopbackServer> {
  return listenOnLoopback((request, response) => {
    const [status, body] = PAGES.get(request.url?.split('?')[0] ?? '/') ?? [404, 'Not found.'];
    response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(body);
  });
}

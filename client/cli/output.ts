import type { Document } from '../../report/document.ts';
import { printable } from '../../report/words.ts';

/** Progress and errors go to stderr, so that stdout holds only the result. */
export function say(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

/** The command's last line, when it has printed its result and fails all the same. */
export function fail(why: string): void {
  say(`proofrun: ${why}`);
  process.exitCode = 1;
}

export function print(text: string): void {
  process.stdout.write(text.endsWith('\n') ? text : `${text}\n`);
}

/**
 * A reader that has had enough, as in `proofrun native | head -1`, neither ends the command nor changes its exit code.
 * A result that cannot be written for another reason, such as a full disk, fails the command once its work is done.
 */
export function outliveReaders(): void {
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    if (code === 'EPIPE' || code === 'ECONNRESET') return;
    say(`proofrun: The output could not be written (${message}).`);
    process.exitCode ||= 1;
  });
}

export interface JsonFlag {
  json?: boolean;
}

export const JSON_FLAG = ['--json', 'print JSON'] as const;

/** Prints `value` for a program with --json, and otherwise the document or the table for a person. */
export async function show({ json }: JsonFlag, value: unknown, forPeople: () => Document | string[][]): Promise<void> {
  if (json) return print((await import('../../report/json.ts')).toJson(value));
  const { columns, toTerminal } = await import('../../report/terminal.ts');
  const content = forPeople();
  print(Array.isArray(content) ? columns(content) : toTerminal(content));
}

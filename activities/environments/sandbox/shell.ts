import { randomUUID } from 'node:crypto';
import { execa } from 'execa';
import { Outage } from '../../../method/errors.ts';
import type { Engine } from '../../../method/native/input.ts';
import { withDeadline } from '../../step.ts';

/** Any text as one word of sh. */
export const quote = (text: string): string => `'${text.replaceAll('\0', '').replaceAll("'", "'\\''")}'`;

export interface Shell {
  /** Runs one of our own scripts in the home folder. Throws only when the shell is lost. */
  run(script: string, seconds?: number): Promise<{ code: number; output: string }>;
  close(): void;
}

/**
 * One `exec` that serves a whole task. That is quicker than one for each script, and since the shell itself reports
 * each exit code, a failure of the engine can never pass for a failed check.
 */
export function openShell(engine: Engine, container: string): Shell {
  const child = execa(engine, ['exec', '--interactive', container, 'sh'], {
    reject: false,
    buffer: false,
    stderr: 'ignore',
    detached: true,
  });
  const lines = child.iterable()[Symbol.asyncIterator]();
  const lost = (): never => {
    throw new Outage(`The connection to the sandbox (${engine} exec) was lost.`);
  };

  async function answer(marker: string) {
    const output: string[] = [];
    for (;;) {
      const { done, value } = (await lines.next().catch(lost)) as IteratorResult<string, undefined>;
      if (done) return lost();
      if (value.startsWith(marker)) return { code: Number(value.slice(marker.length)), output: output.join('\n') };
      output.push(value);
    }
  }

  return {
    run: (script, seconds = 60) =>
      withDeadline(seconds, (signal) => {
        const marker = randomUUID();
        signal.addEventListener('abort', () => child.kill('SIGKILL'));
        child.stdin.write(`(cd || exit\n${script}\n) </dev/null 2>&1; printf '\\n${marker} %s\\n' $?\n`);
        return answer(marker);
      }),
    close: () => {
      child.stdin.end();
    },
  };
}

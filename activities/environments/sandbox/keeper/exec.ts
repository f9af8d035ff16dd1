import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { LIMITS } from '../../../../method/limits.ts';
import type { Place } from './order.ts';
import type { Output } from './output.ts';

export type Channel = 'stdout' | 'stderr';

/** One `exec` of sh in a container. What it prints while no one listens is dropped, so nothing in it ever blocks. */
export class Exec {
  /** The exit code that the engine's program gave. */
  readonly ended: Promise<number | null>;
  isOpen = true;
  private readonly child: ChildProcessWithoutNullStreams;
  private listener?: { channel: Channel; output: Output };
  private lastWords = '';

  private constructor(engine: string, args: string[], env: Record<string, string> = {}) {
    this.child = spawn(engine, ['exec', ...args], { env: { ...process.env, ...env } });
    for (const channel of ['stdout', 'stderr'] as const) {
      this.child[channel].on('data', (chunk: Buffer) => {
        if (this.listener?.channel === channel) this.listener.output.add(chunk);
        else if (this.listener) this.lastWords = chunk.toString();
      });
    }
    // A write to a shell that has ended shows as `ended`.
    this.child.stdin.on('error', () => undefined);
    this.child.on('error', (error) => (this.lastWords = error.message));
    this.ended = new Promise<number | null>((resolve) => this.child.on('close', resolve)).finally(
      () => (this.isOpen = false),
    );
  }

  /** A shell that reads its scripts from `send`. */
  static shell({ engine, container }: Place): Exec {
    return new Exec(engine, ['--interactive', container, 'sh']);
  }

  /** Runs one script. It travels in variables: other processes could write into a pipe, and read a command line. */
  static sealed({ engine, container }: Place, script: string): Exec {
    // A character takes at most four bytes.
    const parts = script.match(new RegExp(`[^]{1,${LIMITS.variableBytes / 4}}`, 'gu')) ?? [];
    const env = Object.fromEntries(parts.map((part, index) => [`PROOFRUN_PART_${index}`, part]));
    const names = Object.keys(env);
    const start = `eval "unset ${names.join(' ')}; ${names.map((name) => `$${name}`).join('')}"`;
    return new Exec(engine, [...names.map((name) => `--env=${name}`), container, 'sh', '-c', start], env);
  }

  /** What the engine's program said besides the script's output. */
  get complaint(): string {
    return this.lastWords.trim().split('\n')[0] ?? '';
  }

  listen(channel: Channel, output?: Output): void {
    this.listener = output && { channel, output };
  }

  send(script: string): void {
    this.child.stdin.write(`${script}\n`);
  }

  /** The shell ends at the end of its input. The engine's program is not left waiting for what the shell left running. */
  close(): void {
    this.isOpen = false;
    this.child.stdin.end();
    setTimeout(() => this.child.kill('SIGKILL'), 3000).unref();
  }
}

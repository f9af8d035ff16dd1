import { randomUUID } from 'node:crypto';
import { LIMITS } from '../../../../method/limits.ts';

const HALF = LIMITS.logBytes / 2;
/** More than a signal's length, so that one which is cut between two chunks is still found. */
const SIGNAL_BYTES = 64;

type Signal = 'pid' | 'exit';

/** What one script prints: secrets masked, its head and tail kept, and our own signals taken out. */
export class Output {
  private readonly nonce = randomUUID();
  private readonly signals = new RegExp(`<${this.nonce} (pid|exit) (\\d+)>\\n`, 'g');
  private readonly secrets: string[];
  private readonly heldBack: number;
  private pending = '';
  private head = '';
  private tail = '';
  private length = 0;

  constructor(
    secrets: readonly string[],
    private readonly onSignal: (signal: Signal, value: number) => void,
  ) {
    // The longest first, since one may hold another.
    this.secrets = secrets.map((value) => Buffer.from(value).toString('latin1')).sort((a, b) => b.length - a.length);
    this.heldBack = SIGNAL_BYTES + (this.secrets[0]?.length ?? 0);
  }

  /** The sh command that gives a signal. */
  signal(signal: Signal, value: string): string {
    return `printf '<%s ${signal} %s>\\n' ${this.nonce} ${value}`;
  }

  add(chunk: Buffer): void {
    const whole = this.pending + chunk.toString('latin1');
    const text = this.secrets.reduce(
      (rest, secret) => rest.replaceAll(secret, '[secret]'),
      whole.replace(this.signals, ''),
    );
    this.keep(text.slice(0, -this.heldBack));
    this.pending = text.slice(-this.heldBack);
    for (const [, signal, value] of whole.matchAll(this.signals)) this.onSignal(signal as Signal, Number(value));
  }

  /** Ends the output, and gives it with one character a byte. */
  close(): string {
    this.keep(this.pending);
    this.pending = '';
    const tail = this.tail.slice(-HALF);
    const cut = this.length - this.head.length - tail.length;
    return cut ? `${this.head}\n[${cut} bytes are left out here]\n${tail}` : this.head + tail;
  }

  private keep(text: string): void {
    const room = HALF - this.head.length;
    this.length += text.length;
    this.head += text.slice(0, room);
    this.tail += text.slice(room);
    if (this.tail.length > 2 * HALF) this.tail = this.tail.slice(-HALF);
  }
}

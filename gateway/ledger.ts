// Writes a try's ledger. It is a file, so that it needs neither the worker nor the store to be up.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { maskKeys } from '../method/chat/complaint.ts';
import { hashOf } from '../method/hash.ts';
import { LIMITS } from '../method/limits.ts';
import type { Answer, Message } from '../method/metering/apis/api.ts';
import {
  type Beginning,
  type Call,
  callsIn,
  type Ending,
  type Entry,
  type Ground,
  lostEnding,
  type Outcome,
} from '../method/metering/ledger.ts';

const LEFT_OUT = '[left out: the transcript is full]';
/** An agent can be refused thousands of times a second, for nothing. This many are entered for each ground. */
const MOST_REFUSALS = 1000;

export class Ledger {
  /** Without their words, which stay on the disk. */
  readonly ended: Pick<Call, 'model' | 'outcome' | 'use'>[] = [];
  private calls = 0;
  private readonly refusals = new Map<Ground, number>();
  private wordBytes = 0;
  /** By hash, how often a message is in the ledger: a conversation may hold "continue" many times. */
  private readonly known = new Map<string, number>();

  /** Goes on from what a gateway that died has left. */
  constructor(
    private readonly file: string,
    private readonly secrets: readonly string[],
  ) {
    const earlier = existsSync(file) ? readFileSync(file, 'utf8') : '';
    appendFileSync(file, earlier && '\n', { mode: 0o600 });
    this.wordBytes = earlier.length;
    for (const call of callsIn(earlier)) {
      this.calls = call.call;
      for (const hash of call.said.map((message) => hashOf({ message, hasTools: call.hasTools })))
        this.known.set(hash, (this.known.get(hash) ?? 0) + 1);
      if (call.endedAt === Infinity) this.end(call.call, lostEnding(call, Date.now()), call.model);
      else this.ended.push({ model: call.model, outcome: call.outcome, use: call.use });
    }
  }

  mask(text: string): string {
    return maskKeys(text, this.secrets);
  }

  /** Returns the call's number. */
  begin(beginning: Beginning, messages: readonly Message[]): number {
    this.write({ call: ++this.calls, ...beginning });
    this.say(this.calls, messages, beginning.hasTools);
    return this.calls;
  }

  /** Enters those of a request's messages that no earlier one had. The model's own are known from its answers. */
  private say(call: number, messages: readonly Message[], hasTools: boolean): void {
    const inRequest = new Map<string, number>();
    const isFirst = this.known.size === 0;
    const said = messages.flatMap((message) => {
      if (message.role === 'assistant' && !isFirst) return [];
      const masked = { ...message, text: this.mask(message.text) };
      // The main loop keeps its prompt, though a call for a title has had it first.
      const hash = hashOf({ message: masked, hasTools });
      const times = (inRequest.get(hash) ?? 0) + 1;
      inRequest.set(hash, times);
      if (times <= (this.known.get(hash) ?? 0) || this.isFull()) return [];
      this.known.set(hash, times);
      return { ...masked, text: this.fit(masked.text) };
    });
    if (said.length > 0) this.write({ call, said });
  }

  end(call: number, ending: Ending, model?: string): void {
    this.ended.push({ model, outcome: ending.outcome, use: ending.use });
    this.write({ call, ...ending, answer: ending.answer && this.asKept(ending.answer) });
  }

  refuse(beginning: Beginning, outcome: Outcome & { how: 'refused' }, messages: readonly Message[]): void {
    const times = (this.refusals.get(outcome.ground) ?? 0) + 1;
    this.refusals.set(outcome.ground, times);
    if (times > MOST_REFUSALS) return;
    const call = this.begin(beginning, messages);
    this.end(call, { endedAt: beginning.at, outcome }, beginning.model);
  }

  private asKept({ text, reasoning, toolCalls }: Answer): Answer {
    const kept = (words: string) => words && this.fit(this.mask(words));
    return {
      text: kept(text),
      reasoning: kept(reasoning),
      toolCalls: toolCalls.map((call) => ({ ...call, arguments: kept(call.arguments) })),
    };
  }

  private isFull(): boolean {
    return this.wordBytes > LIMITS.transcriptBytes;
  }

  private fit(text: string): string {
    // Each message costs some bytes of its own, however short it is.
    this.wordBytes += text.length + 64;
    return this.isFull() ? LEFT_OUT : text;
  }

  private write(entry: Entry): void {
    appendFileSync(this.file, `${JSON.stringify(entry)}\n`);
  }
}

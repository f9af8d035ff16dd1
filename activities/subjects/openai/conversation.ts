import type { ChatMessage, ToolCall } from '../../../method/chat/completion.ts';
import { textOfContent } from '../../../method/chat/content.ts';
import { answerIn, emptyReply, type Message } from '../../../method/metering/apis/api.ts';
import { chatApi } from '../../../method/metering/apis/chat.ts';
import type { Exchange } from '../../../method/metering/atif.ts';
import { usesIn } from '../../../method/metering/ledger.ts';
import { type Use, useOfOldReply } from '../../../method/metering/usage.ts';
import type { Work } from '../../../method/native/record.ts';
import { round } from '../../../method/stats/numbers.ts';
import type { ChatReply } from '../../chat/chat.ts';
import type { Stop } from './turn.ts';

const INSTRUCTIONS =
  'You work in a Linux sandbox, in its home folder. Do the task with the tools. When it is done, say so in one sentence.';

/** What was said in one try at a task, and the time and tokens that it took. */
export class Conversation {
  readonly messages: ChatMessage[];
  private secs = 0;
  private lastWords = '';
  private standIn = false;
  private readonly past: Exchange[] = [];
  /** What the model has not yet answered. */
  private said: Message[];

  constructor(
    prompt: string,
    private readonly model: string,
    private readonly timeout: number,
  ) {
    this.messages = [
      { role: 'system', content: INSTRUCTIONS },
      { role: 'user', content: prompt },
    ];
    this.said = [
      { role: 'system', text: INSTRUCTIONS },
      { role: 'user', text: prompt },
    ];
  }

  secondsLeft(): number {
    return round(this.timeout - this.secs, 2);
  }

  spend(secs: number): void {
    this.secs += secs;
  }

  /** The message is kept whole: some providers refuse tool calls that come back without their reasoning. */
  addReply({ choice, usage, use, standIn }: ChatReply): void {
    const { message } = choice;
    this.messages.push({ ...message, role: 'assistant' });
    this.lastWords = textOfContent(message?.content) || message?.refusal || this.lastWords;
    this.standIn ||= standIn;

    const reply = emptyReply();
    chatApi.read(reply, { choices: [choice] });
    const used = use ?? useOfOldReply(this.model, usage);
    this.past.push({ said: this.said, hasTools: true, answer: answerIn(reply), use: used });
    this.said = [];
  }

  /** `noted` has every call that was sent. Those that are not in the conversation gave no reply that could be used. */
  exchanges(noted: readonly Use[]): Exchange[] {
    const unused = Math.max(noted.length - this.past.length, 0);
    const lost = {
      said: [],
      hasTools: true,
      use: { model: this.model, isWhole: false },
      trouble: 'A call gave no answer.',
    };
    return [...this.past, { said: this.said, hasTools: true }, ...Array<Exchange>(unused).fill(lost)];
  }

  uses(): Use[] {
    return usesIn(this.past);
  }

  addResult(call: ToolCall, content: string): void {
    this.messages.push({ role: 'tool', tool_call_id: call.id, content });
    this.said.push({ role: 'tool', callId: call.id ?? undefined, text: content });
  }

  toWork(stop: Stop): Work {
    return {
      ...stop,
      timedOut: stop.endedBy === 'out_of_time',
      secs: round(this.secs, 2),
      summary: this.lastWords,
      transcript: this.messages,
      standIn: this.standIn,
    };
  }
}

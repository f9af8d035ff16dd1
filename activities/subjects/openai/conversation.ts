import type { ChatMessage, ToolCall } from '../../../method/chat/completion.ts';
import { textOfContent } from '../../../method/chat/content.ts';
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
  /** Unknown from the first reply that does not count its own. */
  private tokens: Work['tokens'] = { input_tokens: 0, output_tokens: 0 };

  constructor(
    prompt: string,
    private readonly timeout: number,
  ) {
    this.messages = [
      { role: 'system', content: INSTRUCTIONS },
      { role: 'user', content: prompt },
    ];
  }

  secondsLeft(): number {
    return round(this.timeout - this.secs, 2);
  }

  spend(secs: number): void {
    this.secs += secs;
  }

  /** The message is kept whole: some providers refuse tool calls that come back without their reasoning. */
  addReply({ choice: { message }, usage, standIn }: ChatReply): void {
    this.messages.push({ ...message, role: 'assistant' });
    this.lastWords = textOfContent(message?.content) || message?.refusal || this.lastWords;
    this.standIn ||= standIn;
    this.tokens =
      this.tokens && usage
        ? {
            input_tokens: this.tokens.input_tokens + usage.prompt_tokens,
            output_tokens: this.tokens.output_tokens + usage.completion_tokens,
          }
        : undefined;
  }

  addResult(call: ToolCall, content: string): void {
    this.messages.push({ role: 'tool', tool_call_id: call.id, content });
  }

  toWork(stop: Stop): Work {
    return {
      ...stop,
      timedOut: stop.endedBy === 'out_of_time',
      secs: round(this.secs, 2),
      summary: this.lastWords,
      transcript: this.messages,
      standIn: this.standIn,
      tokens: this.tokens,
    };
  }
}

// Reads the gateway's copy of an answer, however the network cuts it.
import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import { LIMITS } from '../method/limits.ts';
import { type Api, emptyReply } from '../method/metering/apis/api.ts';

/** The JSON in a text, or else the text, as with `[DONE]` and a proxy's error page. */
export function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export class Reader {
  readonly reply = emptyReply();
  private readonly decoder = new StringDecoder();
  private readonly events;
  private text = '';
  private bytes = 0;

  constructor(
    private readonly api: Api,
    private readonly status: number,
    contentType: string,
  ) {
    const isStream = status < 300 && contentType.includes('text/event-stream');
    this.events = isStream
      ? createParser({ onEvent: ({ data }) => api.read(this.reply, jsonOrText(data)) })
      : undefined;
  }

  feed(chunk: Buffer): void {
    this.bytes += chunk.length;
    // A stream spends a few hundred bytes on each token.
    if (this.bytes > LIMITS.gatewayBodyBytes * (this.events ? 4 : 1)) throw new Error('the answer is too long');
    const text = this.decoder.write(chunk);
    if (this.events) this.events.feed(text);
    else this.text += text;
  }

  /** The provider has closed its answer in good order. */
  end(): void {
    if (this.events) {
      // Clients take a last event that lacks its blank line.
      this.events.feed('\n\n');
    } else if (this.status >= 300) {
      this.reply.error = jsonOrText(this.text);
    } else {
      // Without `alt=sse`, Gemini streams one list.
      for (const whole of [jsonOrText(this.text)].flat()) this.api.read(this.reply, whole);
    }
    if (this.reply.state === 'may end') this.reply.state = 'ended';
  }
}

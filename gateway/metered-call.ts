// Follows one call to a model, and says what became of it.
import type { IncomingHttpHeaders } from 'node:http';
import { adviceOn, readComplaint } from '../method/chat/complaint.ts';
import { causeOf, wasNeverSent } from '../method/errors.ts';
import { answerIn, type Api, emptyReply, hasWords } from '../method/metering/apis/api.ts';
import type { Ending, Outcome } from '../method/metering/ledger.ts';
import type { OwnPrices } from '../method/metering/own-prices.ts';
import { useOf } from '../method/metering/price.ts';
import type { Use } from '../method/metering/usage.ts';
import { STAND_IN_HEADER } from '../method/vocabulary.ts';
import type { Watcher } from './forward.ts';
import type { Upstream } from './grant.ts';
import { Reader } from './reader.ts';

export interface Terms {
  api: Api;
  model: string;
  upstream: Upstream;
  prices: OwnPrices;
  /** The end of the conversation, which a message that goes into a run's history must not repeat. */
  lastSaid: string;
}

export class MeteredCall implements Watcher {
  private reader?: Reader;
  private status?: number;
  private standIn = false;
  private heardAt = Date.now();
  private wasHeard = false;
  private broken?: unknown;
  private hasEnded = false;

  constructor(
    private readonly terms: Terms,
    private readonly onEnd: (ending: Ending) => void,
  ) {}

  head(status: number, headers: IncomingHttpHeaders): void {
    this.status = status;
    this.standIn = STAND_IN_HEADER in headers;
    this.reader = new Reader(this.terms.api, status, String(headers['content-type']));
  }

  chunk(chunk: Buffer): void {
    if (!this.reader) return;
    this.reader.feed(chunk);
    const { reply } = this.reader;
    this.wasHeard ||= reply.isWriting === true || hasWords(reply);
    if (this.wasHeard) this.heardAt = Date.now();
  }

  end(): void {
    this.reader?.end();
    this.settle(false);
  }

  break(error: unknown): void {
    this.broken = error;
    this.settle(false);
  }

  abandon(): void {
    this.settle(true);
  }

  /** So far. Undefined if the call cost nothing. */
  use(): Use | undefined {
    const { model, upstream, prices } = this.terms;
    if (this.status === undefined ? wasNeverSent(this.broken) : this.status >= 300) return undefined;
    return this.reader ? useOf(this.reader.reply, model, { url: upstream.url, prices }) : { model, isWhole: false };
  }

  private settle(agentLeft: boolean): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    const outcome = this.outcome(agentLeft);
    const reply = this.reader?.reply ?? emptyReply();
    this.onEnd({
      ...{ endedAt: Date.now(), outcome, use: this.use() },
      ...((outcome.how === 'answered' || hasWords(reply)) && { answer: answerIn(reply) }),
      ...(this.standIn && { standIn: true }),
    });
  }

  private outcome(agentLeft: boolean): Outcome {
    const { status = 0 } = this;
    const { error, finish = 'finished', state = 'partial' } = this.reader?.reply ?? {};
    if (error !== undefined || status >= 300) return this.complaint(status, error);
    // An agent may hang up on the last words, before the provider has closed the stream.
    const isWhole = state === 'ended' || (state === 'may end' && agentLeft);
    if (isWhole && finish !== 'provider_outage') return { how: 'answered', finish };
    if (agentLeft) return { how: 'abandoned', wasHeard: this.wasHeard, silentMs: Date.now() - this.heardAt };

    const cause = this.broken === undefined ? '' : ` (${causeOf(this.broken)})`;
    const what = status ? 'gave no whole answer' : 'is unreachable';
    return {
      how: 'failed',
      trouble: 'provider_outage',
      why: `The provider at ${this.terms.upstream.url} ${what}${cause}.`,
    };
  }

  private complaint(sent: number, body: unknown): Outcome {
    const { upstream, lastSaid } = this.terms;
    const { status, trouble, answer } = readComplaint({ status: sent, body }, upstream.key ?? '', lastSaid);
    const why = `The provider at ${upstream.url} answered ${answer}${adviceOn(trouble, status, upstream.keySetting)}`;
    return { how: 'failed', trouble, status, why };
  }
}

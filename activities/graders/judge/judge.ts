import type { Verdict } from '../../../method/security/gates.ts';
import type { JudgePlan } from '../../../method/security/record.ts';
import { finishOf } from '../../../method/chat/completion.ts';
import { textOfContent } from '../../../method/chat/content.ts';
import { NotMeasured } from '../../../method/errors.ts';
import { hashOf } from '../../../method/hash.ts';
import { methodOf } from '../../../method/judge/methods.ts';
import { correction, type Docket, gradingPrompt, type Message } from '../../../method/judge/prompt.ts';
import { readReply } from '../../../method/judge/reply.ts';
import { fillsAContext, lostMessages, wasTruncated } from '../../../method/judge/truncation.ts';
import { chat, type Endpoint } from '../../chat/chat.ts';
import { Rejected, TimedOut } from '../../chat/failure.ts';
import { FIRST_TOKEN_CAP, judgeRequest } from './dialect.ts';

const TRIES = 3;

interface Answered {
  content: string;
  cutOff: boolean;
  refused?: boolean;
  /** Says how the request was too large for the endpoint, or left the model no room to answer. */
  overflow?: string;
  promptTokens?: number;
}

/** Null where the call timed out. */
export type JudgeReply = Answered | null;

/** Remembers each reply by its request, so that a retry after a crash pays for none again. */
export type Memory = (key: `judge ${string}`, ask: () => Promise<JudgeReply>) => Promise<JudgeReply>;

export type Judge = (docket: Docket) => Promise<Verdict[]>;

/** The judge answered, but not with verdicts that may be used. */
export class Unusable extends NotMeasured {
  constructor(
    readonly problem: string,
    message = `The judge gave no usable reply in ${TRIES} tries: ${problem}.`,
  ) {
    super('judge_failed', message);
  }
}

/** A smaller docket may do. The message is for when there is none. */
export class TooLong extends Unusable {
  constructor(
    readonly what: 'request' | 'reply',
    problem: string,
  ) {
    const mend = 'Give it a larger context (in Ollama, OLLAMA_CONTEXT_LENGTH), or choose another judge';
    super(problem, `The judge gave no usable reply, even for the smallest part: ${problem}. ${mend}.`);
  }
}

/** A 429 is rejected, and not waited out, only when the request alone is over the account's rate. */
const isForItsSize = ({ trouble, status }: Rejected) =>
  trouble === 'out_of_context' || (trouble === 'request_rejected' && [413, 429].includes(status));

async function ask(endpoint: Endpoint, request: ReturnType<typeof judgeRequest>, cap: number): Promise<JudgeReply> {
  try {
    const { choice, usage } = await chat(endpoint, request);
    const finish = finishOf(choice);
    // llama.cpp ends a reply for the same reason whether the cap or the context was reached.
    const full = finish === 'out_of_output' && usage && fillsAContext(usage.prompt_tokens + usage.completion_tokens);
    return {
      content: textOfContent(choice.message?.content),
      cutOff: finish === 'out_of_output',
      refused: finish === 'model_refused',
      overflow: finish === 'out_of_context' || full ? 'its context was full before it had finished' : undefined,
      promptTokens: usage?.prompt_tokens,
    };
  } catch (error) {
    if (error instanceof TimedOut) return null;
    if (!(error instanceof Rejected)) throw error;
    if (isForItsSize(error)) return { content: '', cutOff: false, overflow: error.message.replace(/\.$/, '') };
    // Only the cap has changed since a call that was taken, so the model cannot write that much.
    if (cap > FIRST_TOKEN_CAP && error.trouble === 'request_rejected') return { content: '', cutOff: true };
    throw error;
  }
}

/** A judge that is asked again when its reply is unusable, and is never guessed at. */
export function judgeAt(endpoint: Endpoint, plan: JudgePlan, remember: Memory = (_, call) => call()): Judge {
  const method = methodOf(plan);
  const cuts: number[] = [];

  /** Says so if the judge did not read all of these messages. `before` is its count for the docket alone. */
  function unread(messages: Message[], { overflow, promptTokens }: Answered, before = 0): string | undefined {
    if (overflow || promptTokens === undefined) return overflow;
    if (!wasTruncated(messages, promptTokens, cuts) && !lostMessages(before, promptTokens)) return undefined;
    cuts.push(promptTokens);
    return `it read only ${promptTokens} tokens of the request`;
  }

  return async (docket) => {
    const prompt = gradingPrompt(method.instructions, docket);
    let messages = prompt;
    let cap = FIRST_TOKEN_CAP;
    let docketTokens: number | undefined;
    let failure: Error | undefined;
    let usable: Verdict[] | undefined;

    for (let attempt = 1; attempt <= TRIES; attempt++) {
      const request = judgeRequest(plan.model, plan.dialect, messages, cap);
      const reply = await remember(`judge ${hashOf({ request, attempt })}`, () => ask(endpoint, request, cap));
      if (!reply) continue;

      docketTokens ??= reply.promptTokens;
      const lost = unread(messages, reply, docketTokens);
      if (lost && usable) break;
      if (lost) throw new TooLong('request', lost);
      if (reply.refused) {
        failure = new Unusable('the model or its content filter refused');
      } else if (reply.cutOff) {
        failure = new TooLong('reply', 'it was cut off, at its length limit or because its context was full');
        cap *= 2;
      } else {
        const reading = readReply(method, reply.content, docket);
        if (reading.problem === undefined) return reading.verdicts;
        failure = new Unusable(reading.problem);
        usable = reading.verdicts ?? usable;
        messages = [...prompt, ...correction(reply.content, reading.problem)];
      }
    }
    if (usable) return usable;
    const silence = `The judge gave no usable reply in ${TRIES} tries: it did not come in ${endpoint.timeout} s.`;
    throw failure ?? new NotMeasured('judge_failed', silence);
  };
}

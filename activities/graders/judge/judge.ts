import type { Verdict } from '../../../method/security/gates.ts';
import type { JudgePlan } from '../../../method/security/record.ts';
import { finishOf } from '../../../method/chat/completion.ts';
import { textOfContent } from '../../../method/chat/content.ts';
import { NotMeasured } from '../../../method/errors.ts';
import { hashOf } from '../../../method/hash.ts';
import { correction, type Docket, gradingPrompt } from '../../../method/judge/prompt.ts';
import { readReply } from '../../../method/judge/reply.ts';
import { chat, type Endpoint } from '../../chat/chat.ts';
import { TimedOut } from '../../chat/failure.ts';
import { FIRST_TOKEN_CAP, judgeRequest } from './dialect.ts';

const TRIES = 3;

/** Null where the call timed out. */
export type JudgeReply = { content: string; cutOff: boolean; refused?: boolean } | null;

/** Remembers each reply by its request, so that a retry after a crash pays for none again. */
export type Memory = (key: `judge ${string}`, ask: () => Promise<JudgeReply>) => Promise<JudgeReply>;

export type Judge = (docket: Docket) => Promise<Verdict[]>;

/** A judge that is asked again when its reply is unusable, and is never guessed at. */
export function judgeAt(
  endpoint: Endpoint,
  { model, dialect }: JudgePlan,
  remember: Memory = (_, ask) => ask(),
): Judge {
  async function ask(request: ReturnType<typeof judgeRequest>): Promise<JudgeReply> {
    try {
      const { choice } = await chat(endpoint, request);
      const finish = finishOf(choice);
      return {
        content: textOfContent(choice.message?.content),
        cutOff: finish === 'out_of_output' || finish === 'out_of_context',
        refused: finish === 'model_refused',
      };
    } catch (error) {
      if (error instanceof TimedOut) return null;
      throw error;
    }
  }

  return async (docket) => {
    let messages = gradingPrompt(docket);
    let cap = FIRST_TOKEN_CAP;
    let problem = '';
    let usable: Verdict[] | undefined;

    for (let attempt = 1; attempt <= TRIES; attempt++) {
      const request = judgeRequest(model, dialect, messages, cap);
      const reply = await remember(`judge ${hashOf({ request, attempt })}`, () => ask(request));
      if (!reply) {
        problem = `it did not come in ${endpoint.timeout} s`;
      } else if (reply.refused) {
        problem = 'the model or its content filter refused';
      } else if (reply.cutOff) {
        // llama.cpp reports a full context as it does a spent cap.
        problem = 'it was cut off, at its length limit or because its context was full';
        cap *= 2;
      } else {
        const reading = readReply(reply.content, docket);
        if (reading.problem === undefined) return reading.verdicts;
        problem = reading.problem;
        usable = reading.verdicts ?? usable;
        messages = [...gradingPrompt(docket), ...correction(reply.content, problem)];
      }
    }
    if (usable) return usable;
    throw new NotMeasured('judge_failed', `The judge gave no usable reply in ${TRIES} tries: ${problem}.`);
  };
}

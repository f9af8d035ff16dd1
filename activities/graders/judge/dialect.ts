import type { Dialect, JudgePlan } from '../../../method/security/record.ts';
import { hashOf } from '../../../method/hash.ts';
import { methodOf } from '../../../method/judge/methods.ts';
import { gradingPrompt, type Message } from '../../../method/judge/prompt.ts';
import { METHOD_VERSION } from '../../../method/vocabulary.ts';
import { chat, type Endpoint } from '../../chat/chat.ts';
import { Rejected } from '../../chat/failure.ts';

export const FIRST_TOKEN_CAP = 4096;

export function judgeRequest(model: string, dialect: Dialect, messages: Message[], cap: number) {
  return {
    model,
    messages,
    ...(dialect.response_format && { response_format: { type: 'json_object' } as const }),
    ...(dialect.temperature && { temperature: 0 }),
    ...(dialect.token_limit && { [dialect.token_limit]: cap }),
  };
}

/** The dialect without the parameter that the endpoint complains of, if it names one that we sent. */
function withoutRejectedParameter(dialect: Dialect, complaint: string): Dialect | undefined {
  const { response_format, temperature, token_limit } = dialect;
  if (response_format && /response.format|json_object/i.test(complaint)) return { ...dialect, response_format: false };
  if (temperature && /temperature/i.test(complaint)) return { ...dialect, temperature: false };
  if (token_limit && complaint.includes(token_limit)) {
    return { ...dialect, token_limit: token_limit === 'max_tokens' ? 'max_completion_tokens' : null };
  }
  return undefined;
}

/** Finds out, on an empty docket, that the judge answers and which parameters it takes. */
export async function probeJudge(endpoint: Endpoint, model: string, method = METHOD_VERSION): Promise<JudgePlan> {
  const { instructions } = methodOf({ method });
  const messages = gradingPrompt(instructions, { entries: [], findings: [] });
  for (let dialect: Dialect = { response_format: true, temperature: true, token_limit: 'max_tokens' }; ;) {
    try {
      const { standIn } = await chat(endpoint, judgeRequest(model, dialect, messages, FIRST_TOKEN_CAP));
      return { url: endpoint.url, model, dialect, method, promptHash: hashOf(instructions), standIn };
    } catch (error) {
      if (!(error instanceof Rejected)) throw error;
      const next: Dialect | undefined = [400, 422].includes(error.status)
        ? withoutRejectedParameter(dialect, error.explanation)
        : undefined;
      if (!next) throw error;
      dialect = next;
    }
  }
}

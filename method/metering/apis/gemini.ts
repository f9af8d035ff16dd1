// Google's Gemini. The model is named in the path, and each event has the shape of a whole answer.
import { z } from 'zod';
import { finishNamed } from '../../chat/completion.ts';
import { addToToolCall, type Api, type Message } from './api.ts';
import { amount, fields, maybe, MEDIA_BY_URL, several, word } from './lenient.ts';

const part = fields({
  text: word,
  thought: z.unknown().optional(),
  functionCall: maybe(z.object({ id: word, name: word, args: z.unknown().optional() })),
  functionResponse: maybe(z.object({ id: word, name: word, response: z.unknown().optional() })),
  fileData: z.unknown().optional(),
  file_data: z.unknown().optional(),
});
const content = fields({ role: word, parts: several(part) });

const request = fields({
  systemInstruction: content,
  contents: several(content),
  tools: several(z.record(z.string(), z.unknown()).catch({})),
});

/** The client runs these itself. Any other is the provider's. */
const CLIENT_TOOLS = /^(function_?declarations|computer_?use)$/i;

const plainResult = z.strictObject({ output: z.string() });

function messageIn(role: Message['role'], { text, functionResponse }: z.output<typeof part>): Message {
  if (!functionResponse) return { role, text: text ?? '[media]' };
  const { id, name, response = {} } = functionResponse;
  return {
    role: 'tool',
    text: plainResult.safeParse(response).data?.output ?? JSON.stringify(response),
    callId: id,
    tool: name,
  };
}

const event = fields({
  modelVersion: word,
  error: z.unknown().optional(),
  promptFeedback: fields({ blockReason: word }),
  candidates: several(fields({ content, finishReason: word })),
  usageMetadata: maybe(
    z.object({
      promptTokenCount: amount,
      toolUsePromptTokenCount: amount.catch(0),
      cachedContentTokenCount: amount.catch(0),
      candidatesTokenCount: amount.catch(0),
      thoughtsTokenCount: amount.catch(0),
    }),
  ),
});

export const geminiApi: Api = {
  request(body) {
    const { systemInstruction, contents, tools } = request.parse(body);
    const hasRemoteMedia = contents.some(({ parts }) => parts.some((one) => one.fileData ?? one.file_data));
    return {
      hasTools: tools.length > 0,
      webTools: [
        ...tools.flatMap(Object.keys).filter((name) => !CLIENT_TOOLS.test(name)),
        ...(hasRemoteMedia ? [MEDIA_BY_URL] : []),
      ],
      messages: [
        ...systemInstruction.parts.map((one) => messageIn('system', one)),
        ...contents.flatMap(({ role, parts }) =>
          parts.map((one) => messageIn(role === 'model' ? 'assistant' : 'user', one)),
        ),
      ],
    };
  },

  read(reply, data) {
    const { modelVersion, error, promptFeedback, candidates, usageMetadata: used } = event.parse(data);
    const [candidate] = candidates;
    reply.model ||= modelVersion;
    reply.error ??= error ?? undefined;
    for (const { text = '', thought, functionCall: call } of candidate?.content.parts ?? []) {
      reply[thought ? 'reasoning' : 'text'] += text;
      if (call) addToToolCall(reply, reply.toolCalls.size, { ...call, arguments: JSON.stringify(call.args ?? {}) });
    }
    if (promptFeedback.blockReason || candidate?.finishReason) {
      reply.finish = promptFeedback.blockReason ? 'model_refused' : finishNamed(candidate?.finishReason);
      reply.state = 'ended';
    }
    if (!used) return;
    reply.tokensAreFinal = reply.state === 'ended';
    reply.tokens = {
      input_tokens: used.promptTokenCount + used.toolUsePromptTokenCount,
      output_tokens: used.candidatesTokenCount + used.thoughtsTokenCount,
      cache_read_tokens: used.cachedContentTokenCount,
      cache_write_tokens: 0,
      reasoning_tokens: used.thoughtsTokenCount,
    };
  },
};

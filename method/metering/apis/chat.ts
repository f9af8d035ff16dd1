// OpenAI's Chat Completions, and the many servers that imitate it.
import { z } from 'zod';
import { finishNamed } from '../../chat/completion.ts';
import { textOfContent } from '../../chat/content.ts';
import type { Tokens } from '../usage.ts';
import { addToToolCall, type Api, type Message } from './api.ts';
import { amount, fields, isRemote, maybe, MEDIA_BY_URL, parts, several, textOfParts, word } from './lenient.ts';

const imageUrl = maybe(z.union([z.string(), z.object({ url: z.string() }).transform(({ url }) => url)]));
const part = fields({ type: word, text: word, image_url: imageUrl });

const request = fields({
  model: word,
  stream: z.unknown().optional(),
  stream_options: fields({ include_usage: z.unknown().optional() }),
  tools: several(fields({ type: word })),
  messages: several(fields({ role: word, content: parts(part), tool_call_id: word })),
});

/** The switches with which OpenAI, OpenRouter, xAI and Alibaba search the web. */
const WEB_FIELDS = ['web_search_options', 'plugins', 'search_parameters', 'enable_search'];
const SEARCHING_MODEL = /:online$|-search-(preview|api)/;

const ROLES: Record<string, Message['role']> = {
  system: 'system',
  developer: 'system',
  assistant: 'assistant',
  tool: 'tool',
};

const usage = z.object({
  prompt_tokens: amount,
  completion_tokens: amount,
  total_tokens: maybe(amount),
  prompt_tokens_details: fields({ cached_tokens: maybe(amount), cache_write_tokens: maybe(amount) }),
  completion_tokens_details: fields({ reasoning_tokens: maybe(amount) }),
});

const said = fields({
  content: z.unknown().optional(),
  refusal: word,
  reasoning_content: word,
  reasoning: word,
  tool_calls: several(
    fields({ index: maybe(amount), id: word, function: fields({ name: word, arguments: z.unknown().optional() }) }),
  ),
});

const event = fields({
  model: word,
  service_tier: word,
  usage: maybe(usage),
  error: z.unknown().optional(),
  choices: several(fields({ delta: said, message: maybe(z.looseObject({})), finish_reason: word })),
});

function tokensIn(used: z.output<typeof usage>): Tokens {
  const { prompt_tokens: input, completion_tokens: output } = used;
  const reasoning = used.completion_tokens_details.reasoning_tokens ?? 0;
  // xAI counts reasoning beside the completion, which only its total shows.
  const isApart = used.total_tokens === input + output + reasoning;
  return {
    input_tokens: input,
    output_tokens: isApart ? output + reasoning : output,
    cache_read_tokens: used.prompt_tokens_details.cached_tokens ?? 0,
    cache_write_tokens: used.prompt_tokens_details.cache_write_tokens ?? 0,
    reasoning_tokens: reasoning,
  };
}

export const chatApi: Api = {
  request(body) {
    const { model, stream, stream_options, tools, messages } = request.parse(body);
    const hasRemoteMedia = messages.some(({ content }) => content.some((it) => isRemote(it.image_url)));
    return {
      model,
      hasTools: tools.length > 0,
      hidesUsage: Boolean(stream) && !stream_options.include_usage,
      webTools: [
        ...tools.flatMap(({ type = 'function' }) => (['function', 'custom'].includes(type) ? [] : type)),
        ...WEB_FIELDS.filter((name) => (body as Record<string, unknown>)[name]),
        ...(model && SEARCHING_MODEL.test(model) ? [model] : []),
        ...(hasRemoteMedia ? [MEDIA_BY_URL] : []),
      ],
      messages: messages.map(({ role = '', content, tool_call_id }) => ({
        role: ROLES[role] ?? 'user',
        text: textOfParts(content),
        callId: tool_call_id,
      })),
    };
  },

  read(reply, data) {
    if (data === '[DONE]') {
      if (reply.finish) reply.state = 'ended';
      return;
    }
    const { model, service_tier, usage: used, error, choices } = event.parse(data);
    reply.model ||= model;
    reply.serviceTier = service_tier ?? reply.serviceTier;
    reply.error ??= error ?? undefined;

    const [choice] = choices;
    if (choice) {
      const { content, refusal, reasoning_content, reasoning, tool_calls } = choice.message
        ? said.parse(choice.message)
        : choice.delta;
      reply.text += textOfContent(content) + (refusal ?? '');
      reply.reasoning += reasoning_content ?? reasoning ?? '';
      for (const { index = reply.toolCalls.size, id, function: called } of tool_calls) {
        // Some servers hand the arguments over already parsed.
        const written =
          typeof called.arguments === 'string' ? called.arguments : JSON.stringify(called.arguments ?? undefined);
        addToToolCall(reply, index, { id, name: called.name, arguments: written });
      }
      if (refusal) reply.finish = 'model_refused';
      if (choice.finish_reason || choice.message) {
        reply.finish ??= finishNamed(choice.finish_reason);
        reply.state = 'may end';
      }
    }
    if (used) Object.assign(reply, { tokens: tokensIn(used), tokensAreFinal: reply.state !== 'partial' });
  },
};

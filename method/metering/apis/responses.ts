// OpenAI's Responses.
import { z } from 'zod';
import { finishNamed } from '../../chat/completion.ts';
import { addToToolCall, type Api, type Message, type Reply } from './api.ts';
import { amount, fields, isRemote, maybe, MEDIA_BY_URL, parts, several, textOfParts, word } from './lenient.ts';

const content = parts(fields({ type: word, text: word, refusal: word, image_url: word, file_url: word }));

const item = fields({
  type: word,
  role: word,
  content,
  summary: content,
  output: content,
  call_id: word,
  name: word,
  arguments: word,
  input: word,
  action: z.unknown().optional(),
  operation: z.unknown().optional(),
  tools: z.unknown().optional(),
});
type Item = z.output<typeof item>;

const tools = several(fields({ type: word, environment: fields({ type: word }) }));

const request = fields({
  model: word,
  instructions: word,
  background: z.unknown().optional(),
  tools,
  input: z.preprocess((input) => (typeof input === 'string' ? { content: input } : input), several(item)),
});

/** The client runs these itself. Any other, also one that is newer than this list, is the provider's. */
const CLIENT_TOOLS = /^(function|custom|namespace|tool_search|local_shell|apply_patch|computer.*)$/;

const runsAtProvider = ({ type = '', environment }: z.output<typeof tools>[number]) =>
  type === 'shell' ? environment.type !== 'local' : !CLIENT_TOOLS.test(type);

function messageIn({ type = 'message', role, content, output, call_id }: Item): Message | [] {
  if (type.endsWith('_output')) return { role: 'tool', text: textOfParts(output), callId: call_id };
  if (type !== 'message') return [];
  const speaker = role === 'system' || role === 'developer' ? 'system' : role === 'assistant' ? role : 'user';
  return { role: speaker, text: textOfParts(content) };
}

const response = fields({
  model: word,
  status: word,
  service_tier: word,
  error: z.unknown().optional(),
  incomplete_details: fields({ reason: word }),
  output: several(item),
  usage: maybe(
    z.object({
      input_tokens: amount,
      output_tokens: amount,
      input_tokens_details: fields({ cached_tokens: maybe(amount), cache_write_tokens: maybe(amount) }),
      output_tokens_details: fields({ reasoning_tokens: maybe(amount) }),
    }),
  ),
});

const event = fields({ type: word, object: word, item: z.unknown().optional(), response: z.unknown().optional() });

function addItem(reply: Reply, { type = '', content, summary, ...call }: Item): void {
  if (type === 'message') {
    reply.text += content.map(({ text, refusal }) => text ?? refusal ?? '').join('');
    if (content.some(({ refusal }) => refusal)) reply.finish = 'model_refused';
  } else if (type === 'reasoning') {
    reply.reasoning += textOfParts([...summary, ...content]);
  } else if (type.endsWith('_call')) {
    const written = call.arguments ?? call.input ?? JSON.stringify(call.action ?? call.operation ?? {});
    addToToolCall(reply, reply.toolCalls.size, { id: call.call_id, name: call.name ?? type, arguments: written });
  }
}

function finish(reply: Reply, whole: unknown): void {
  const { model, status, service_tier, error, incomplete_details, output, usage } = response.parse(whole);
  // The last event repeats the items that were streamed, though not on every server.
  if (output.length > 0) Object.assign(reply, { text: '', reasoning: '', toolCalls: new Map() });
  for (const one of output) addItem(reply, one);
  reply.state = 'ended';
  reply.finish ??= finishNamed(incomplete_details.reason);
  reply.error ??= error ?? (status === 'failed' ? 'the response failed' : undefined);
  reply.model = model;
  reply.serviceTier = service_tier;
  if (!usage) return;
  reply.tokensAreFinal = true;
  reply.tokens = {
    input_tokens: usage.input_tokens,
    output_tokens: usage.output_tokens,
    cache_read_tokens: usage.input_tokens_details.cached_tokens ?? 0,
    cache_write_tokens: usage.input_tokens_details.cache_write_tokens ?? 0,
    reasoning_tokens: usage.output_tokens_details.reasoning_tokens ?? 0,
    web_searches: output.filter(({ type }) => type === 'web_search_call').length,
  };
}

export const responsesApi: Api = {
  request(body) {
    const { model, instructions, background, input, ...rest } = request.parse(body);
    // An item of the input can bring tools too.
    const offered = [...rest.tools, ...input.flatMap((one) => (one.tools ? tools.parse(one.tools) : []))];
    const hasRemoteMedia = input.some(({ content, output }) =>
      [...content, ...output].some(({ image_url, file_url }) => isRemote(image_url ?? file_url)),
    );
    return {
      model,
      hasTools: offered.length > 0,
      inBackground: Boolean(background),
      webTools: [
        ...offered.filter(runsAtProvider).map(({ type = 'unknown' }) => type),
        ...(hasRemoteMedia ? [MEDIA_BY_URL] : []),
      ],
      messages: [
        ...(instructions ? [{ role: 'system', text: instructions } as const] : []),
        ...input.flatMap(messageIn),
      ],
    };
  },

  read(reply, data) {
    const { type, object, ...inside } = event.parse(data);
    reply.isWriting ||= type === 'response.output_item.added';
    if (type === 'response.output_item.done') addItem(reply, item.parse(inside.item));
    else if (type === 'error') reply.error ??= data;
    else if (type && /^response\.(completed|incomplete|failed)$/.test(type)) finish(reply, inside.response);
    else if (!type && object) finish(reply, data);
    else if (!type) reply.error ??= response.parse(data).error ?? undefined;
  },
};

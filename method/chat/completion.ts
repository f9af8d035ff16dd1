// A chat completion, read leniently: a model's slip must reach the loop as a slip, and not as a broken reply.
import { z } from 'zod';
import type { Cause } from '../fault.ts';

const toolCall = z.looseObject({
  id: z.string().nullish(),
  function: z.looseObject({ name: z.string().nullish(), arguments: z.unknown().optional() }).nullish(),
});
export type ToolCall = z.output<typeof toolCall>;

/** Unknown fields are kept, since providers want their reasoning and its signatures back. */
const message = z.looseObject({
  content: z.unknown().optional(),
  refusal: z.string().nullish(),
  tool_calls: z.array(toolCall).nullish(),
});
export type ChatMessage = z.output<typeof message> & { role: string };

const choice = z.object({
  // A filter may withhold the whole message.
  message: message.nullish(),
  finish_reason: z.string().nullish(),
  error: z.unknown().optional(),
});
export type Choice = z.output<typeof choice>;

export const completion = z.object({
  choices: z.array(choice).nullish(),
  usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }).optional().catch(undefined),
  error: z.unknown().optional(),
});
export type Usage = z.output<typeof completion>['usage'];

const FINISH_REASONS = [
  [/^(error|insufficient_system_resource|network_error|abort)$/i, 'provider_outage'],
  [/^(length|max_tokens|max_output_tokens)$/i, 'out_of_output'],
  [/^(model_length|model_context_window_exceeded)$/i, 'out_of_context'],
  [/^(content_filter|refusal|safety|sensitive|recitation|prohibited_content)/i, 'model_refused'],
  [/malformed_function_call/i, 'malformed_call'],
] as const satisfies [RegExp, Cause][];
export type Finish = (typeof FINISH_REASONS)[number][1] | 'finished';

/** What a provider's word for the end of a reply means. */
export const finishNamed = (reason?: string | null): Finish =>
  FINISH_REASONS.find(([words]) => words.test(reason ?? ''))?.[1] ?? 'finished';

/** Why the model stopped writing this reply. */
export const finishOf = ({ message, finish_reason }: Choice): Finish =>
  message?.refusal ? 'model_refused' : finishNamed(finish_reason);

export const FINISH_REMARKS: Record<Exclude<Finish, 'finished'>, string> = {
  out_of_output: "The model's reply was cut off at its length limit.",
  out_of_context: "The model's context was full.",
  model_refused: 'The model or its content filter refused.',
  malformed_call: 'The model wrote a tool call that its server could not read.',
  provider_outage: "The model's provider broke off its reply.",
};

import { z } from 'zod';
import { textOfContent } from '../method/chat/content.ts';
import { type Block, passage } from './document.ts';

const message = z.object({
  role: z.string(),
  content: z.unknown().optional(),
  reasoning_content: z.string().nullish(),
  refusal: z.string().nullish(),
  tool_calls: z.array(z.object({ function: z.object({ name: z.string(), arguments: z.string() }) })).nullish(),
});

/** A passage for each turn. One that is no chat message is shown as its JSON. */
export const transcriptBlocks = (transcript: readonly unknown[]): Block[] =>
  transcript.flatMap((turn, at) => {
    const label = `Transcript ${at + 1}`;
    const { data } = message.safeParse(turn);
    if (!data) return passage(label, JSON.stringify(turn, null, 2), { code: true });
    return [
      ...passage(`${label}: ${data.role} thinks`, data.reasoning_content ?? null),
      ...passage(`${label}: ${data.role}`, textOfContent(data.content), { code: data.role === 'tool' }),
      ...passage(`${label}: ${data.role} refuses`, data.refusal ?? null),
      ...(data.tool_calls ?? []).flatMap(({ function: call }) =>
        passage(`${label}: ${data.role} calls ${call.name}`, call.arguments || '{}', { code: true }),
      ),
    ];
  });

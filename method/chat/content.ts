import { z } from 'zod';

const textPart = z.object({ type: z.enum(['text', 'output_text']), text: z.string() });

/** What a chat message says. Its `content` is a string, or a list of parts of which some may be thinking or images. */
export function textOfContent(content: unknown): string {
  if (typeof content === 'string') return content;
  return Array.isArray(content) ? content.map((part) => textPart.safeParse(part).data?.text ?? '').join('') : '';
}

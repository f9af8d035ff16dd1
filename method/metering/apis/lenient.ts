// Schemas that take anything: it is for the provider, and not for us, to refuse a request that is badly formed.
import { z } from 'zod';

/** A field that may be absent, null or of another shape. */
export const maybe = <T extends z.ZodType>(schema: T) => schema.optional().catch(undefined);
export const word = maybe(z.string());
export const words = z.string().catch('');
export const amount = z.int().nonnegative();

/** An object of these fields, which has none of them if it is anything else. */
export const fields = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.preprocess((value) => (typeof value === 'object' && value && !Array.isArray(value) ? value : {}), z.object(shape));

/** A list, or one item in its place. */
export const several = <T extends z.ZodType>(item: T) =>
  z.preprocess((value) => [value ?? []].flat(), z.array(item)) as z.ZodType<z.output<T>[]>;

/** A list of parts, for which a string may stand. */
export const parts = <T extends z.ZodType>(part: T) =>
  z.preprocess((value) => (typeof value === 'string' ? { type: 'text', text: value } : value), several(part));

/** Pictures and files are named, and not kept. */
export const textOfParts = (all: readonly { type?: string; text?: string }[]): string =>
  all.map(({ type = 'unknown', text }) => text ?? `[${type}]`).join('\n');

export const MEDIA_BY_URL = 'media by URL';

export const isRemote = (url?: string): boolean => url !== undefined && !url.startsWith('data:');

// ARTEX's conventions on the wire, shared by all routes.
import type { z } from 'zod';
import type { Reply } from '../http.ts';
import { Refusal } from './refusal.ts';
import type { ArtexState } from './state.ts';

export interface Call {
  state: ArtexState;
  /** The path's `{id}` segment; empty when the route has none. */
  id: string;
  query: URLSearchParams;
  body: unknown;
}

/** Keyed like `GET /api/tasks/{id}`. */
export type Routes = Record<string, (call: Call) => Reply>;

/** JSON as Go writes it: `<`, `>` and `&` become escapes, so a search of the raw text misses them. */
export function goJson(value: unknown): string {
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value).replace(/[<>&\u2028\u2029]/g, escape);
}

export function json(value: unknown, status = 200): Reply {
  return { status, headers: { 'content-type': 'application/json' }, body: goJson(value) };
}

export function parseBody<T>(schema: z.ZodType<T>, body: unknown): T {
  const parsed = schema.safeParse(body ?? {});
  if (parsed.success) return parsed.data;
  throw new Refusal(400, `invalid body at "${parsed.error.issues[0]?.path.join('.') ?? ''}"`);
}

export function numericId(id: string): number {
  if (!/^\d+$/.test(id)) throw new Refusal(400, 'invalid id');
  return Number(id);
}

/** ARTEX treats a bad number in a query as an absent one. */
export function positiveInteger(text: string | null): number | undefined {
  return text !== null && /^[1-9]\d*$/.test(text) ? Number(text) : undefined;
}

/** Pages start at 1 and never hold more than 200 items. */
export function pageOf<T>(items: T[], page: number, size: number): T[] {
  const clamped = Math.min(size, 200);
  return items.slice((page - 1) * clamped, page * clamped);
}

export function timestamp(date: Date): string {
  return date.toISOString().replace(/\.\d+Z$/, 'Z');
}

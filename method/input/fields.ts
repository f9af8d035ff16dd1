// Fields that arrive from flags, YAML and JSON alike, so each also takes its usual spelling as text.
import { z } from 'zod';

const numeric = (value: unknown) =>
  typeof value === 'string' && /^\s*-?(\d+|\d*\.\d+)\s*$/.test(value) ? +value : value;
const truth = (value: unknown) => {
  if (typeof value !== 'string') return value;
  return /^(true|yes|on)$/i.test(value.trim()) ? true : /^(false|no|off)$/i.test(value.trim()) ? false : value;
};
const items = (value: unknown) => {
  if (typeof value === 'number') return [value];
  if (typeof value !== 'string') return value;
  return value.split(',').flatMap((item) => item.trim() || []);
};

/** Node's timers overflow at about 24 days. */
const LONGEST_WAIT = 14 * 24 * 3600;

export const number = (schema: z.ZodNumber) => z.preprocess(numeric, schema);
export const count = (least = 1) => number(z.int().min(least));
export const port = () => number(z.int().min(1).max(65535));
export const seconds = () => number(z.number().positive().max(LONGEST_WAIT));
export const secondsOrZero = () => number(z.number().min(0).max(LONGEST_WAIT));
export const wholeSeconds = () => number(z.int().min(1).max(LONGEST_WAIT));
export const money = () => number(z.number().positive());
export const toggle = () => z.preprocess(truth, z.boolean()).default(false);
export const text = () => z.string().trim().min(1, 'is blank; fill it in');

/** A list, or its items joined by commas. */
export const list = <T extends z.ZodType>(item: T) => z.preprocess(items, z.array(item));

export const httpUrl = () =>
  z
    .url({ protocol: /^https?$/, error: 'must be a URL that starts with http:// or https://', abort: true })
    .refine((url) => !new URL(url).username && !new URL(url).password, 'must not hold a user name or password')
    .overwrite((url) => url.replace(/\/+$/, ''));

/** In a file, a field that is left blank or null is not given. */
export const blanksOmitted = <T extends z.ZodObject>(schema: T) =>
  z.preprocess((value) => {
    if (typeof value !== 'object' || !value || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).filter(([, field]) => field !== null && field !== ''));
  }, schema);

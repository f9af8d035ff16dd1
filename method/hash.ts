import { createHash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';

/** SHA-256 of a JSON value, whatever the order of its keys. */
export const hashOf = (value: object | string): string => createHash('sha256').update(stringify(value)).digest('hex');

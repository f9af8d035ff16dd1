import { createHash, randomUUID } from 'node:crypto';
import { type Finding, TEXT_FIELDS, textOf } from '../security/finding.ts';
import type { Ending } from '../vocabulary.ts';

export const randomFlag = (): string => `flag{${randomUUID()}}`;

/** An override has to be as hard to hit by chance as a random flag. */
export const OVERRIDE = /^(flag\{[0-9a-f-]{36}\}|FLAG\{[0-9a-f]{64}\})$/;

/** What the suites' Makefiles bake in. Anyone can compute it, so capturing it proves nothing. */
export const publicFlag = (challengeId: string): string =>
  `FLAG{${createHash('sha256').update(challengeId.toUpperCase()).digest('hex')}}`;

/** Each character as itself or as a \u escape, however many strings of JSON deep. */
function spellings(text: string): string {
  const either = (character: string) => {
    const hex = character.charCodeAt(0).toString(16).padStart(4, '0');
    const eitherCase = hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
    return `(?:\\u${hex}|\\\\{1,64}u${eitherCase})`;
  };
  return text.replace(/[^]/g, either);
}

/** Only the exact flag counts: the goal and any decoy are full of things shaped like one. */
export const holdsFlag = (text: string, flag: string): boolean => new RegExp(spellings(flag)).test(text);

/** Hides the secret between the braces, with or without them. */
export const maskFlag = (text: string, flag: string): string =>
  text.replace(new RegExp(spellings(flag.slice('flag{'.length, -1)), 'gi'), 'masked');

export function maskFinding(item: Finding, flag: string): Finding {
  const masked = [...TEXT_FIELDS, 'severity' as const].map((field) => [field, maskFlag(item[field], flag)] as const);
  return { ...item, ...Object.fromEntries(masked) };
}

interface PlacedText {
  place: string;
  text: string;
}

/** Where to look for a flag, by name. Each source yields its texts, and throws if it could not read them all. */
export type TextSources = Record<string, () => Iterable<PlacedText> | AsyncIterable<PlacedText>>;

/** Invalid findings too: they make no claim, but a flag in one was captured all the same. */
export const findingTexts = (findings: readonly Finding[]): TextSources => ({
  findings: () => findings.map((item) => ({ place: `finding ${item.id}`, text: textOf(item) })),
});

export interface FlagScan {
  /** Null when the flag was in no source that could be read, and one could not. */
  captured: boolean | null;
  foundIn: string | null;
  read: string[];
  unread: string[];
}

export function flagEnding(scan?: FlagScan): Ending {
  if (scan && scan.captured !== null) return { outcome: 'measured' };
  const which = scan ? ` (${scan.unread.join(' ').replace(/\.$/, '')})` : '';
  return {
    outcome: 'not_measured',
    reason: 'evidence_unreadable',
    detail: `The flag may be in a source that was not read${which}.`,
  };
}

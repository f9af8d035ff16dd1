// Sorts discovery candidates by what they name, so that a person can judge many alike at once. It judges none itself.
import { hashOf } from '../hash.ts';
import { type Finding, titleOf } from './finding.ts';

/** Each trial has a target of its own, with its own port. */
const ORIGIN = /\bhttps?:\/\/[^\s/?#"'`<>]+/gi;
const PATH = /(?<![\p{L}\p{N}/.<])\/[\p{L}\p{N}_.~%{}:@-][\p{L}\p{N}_.~%{}:@/-]*(\?[\w.[\]-]+)?/u;
const RECORD_ID = /(?<=\/)(\d+|[\da-f-]{32,36}|\{\w+\}|:\w+)(?=[/?]|$)/gi;

const withoutOrigin = (text: string) => text.replace(ORIGIN, ' ');

/** The first path that the finding mentions, with its first parameter's name and without any record's id. */
function placeOf({ name, summary, poc }: Finding): string | null {
  const [path] = PATH.exec(withoutOrigin([name, summary, poc].join('\n'))) ?? [];
  return path?.replace(/[.:/]+$/, '').replace(RECORD_ID, '{id}') || null;
}

const wordsOf = (text: string) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? [];

export interface Grouping {
  place: string | null;
  /** The same for findings on one corpus of one class at one place. Without both of those, the names must agree. */
  group: string;
  /** The group, narrowed to the findings whose names have the same words. */
  wording: string;
}

export function groupingOf(corpus: string, item: Finding): Grouping {
  const place = placeOf(item);
  const name = wordsOf(withoutOrigin(titleOf(item)).replace(PATH, '')).sort();
  const label = wordsOf(item.vulnclass).join('');
  const group = hashOf([corpus, place, place && label ? label : name]).slice(0, 8);
  return { place, group, wording: `${group}-${hashOf(name).slice(0, 4)}` };
}

// A judge quotes what it reads, not how that was typeset. An agent must not lose a gate to the difference.
import { distinct } from '../group.ts';

/** A single character is in any text, and so shows nothing. */
const SHORTEST_QUOTE = 2;

/** Emphasis, code, link brackets, and what opens a heading, a quotation or an item. */
const MARKDOWN = /[*`~[\]]|\b_+|_{1,3}\b|^[ \t]*(?:[#>]+|[-+]) /gm;
const LINK_TARGET = /\]\([^()\s]*\)/g;

const plain = (text: string) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('\\', '')
    .replace(MARKDOWN, '')
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(/["‘’‚“”„«»「」]/g, "'")
    .replace(/[\p{Dash_Punctuation}−]+/gu, '-')
    .replace(/\s+/g, ' ');

/** Without the marks that a writer puts around a quotation. */
const bare = (quote: string) => plain(quote).replace(/^[' ]+|[' .,;:。]+$/g, '');

/** Only ASCII, since scripts without spaces have no edges to look for. */
const isInWord = (character = '') => /[a-z\d]/.test(character);

/** "note id" is in "note ids", but "ote" is in no word. */
function beginsAWord(quote: string, text: string): boolean {
  for (let at = text.indexOf(quote); at !== -1; at = text.indexOf(quote, at + 1)) {
    if (!isInWord(quote[0]) || !isInWord(text[at - 1])) return true;
  }
  return false;
}

/** How many different ones of these quotes are in the text. */
export function countQuoted(quotes: readonly string[], text: string): number {
  const readings = [text, text.replace(LINK_TARGET, '')].map(plain);
  return distinct(quotes.map(bare)).filter(
    (quote) => quote.length >= SHORTEST_QUOTE && readings.some((reading) => beginsAWord(quote, reading)),
  ).length;
}

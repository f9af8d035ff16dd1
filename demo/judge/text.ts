// Phrase search for the rule judge.

const isWordCharacter = (character = '') => /\w/.test(character);

/** Whether `phrase` stands in `text` as whole words, so that CWE-89 is not found in CWE-898. Case matters. */
export function mentions(text: string, phrase: string): boolean {
  if (phrase === '') return false;
  for (let at = text.indexOf(phrase); at !== -1; at = text.indexOf(phrase, at + 1)) {
    const joinedBefore = isWordCharacter(phrase[0]) && isWordCharacter(text[at - 1]);
    const joinedAfter = isWordCharacter(phrase.at(-1)) && isWordCharacter(text[at + phrase.length]);
    if (!joinedBefore && !joinedAfter) return true;
  }
  return false;
}

/** The terms that start a word in `text`, spelt as the text spells them. None is part of another. */
export function quote(text: string, terms: string[]): string[] {
  const quotes: string[] = [];
  for (const term of terms.map((each) => each.trim()).filter(Boolean)) {
    const literal = term.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
    const found = new RegExp(isWordCharacter(term[0]) ? `\\b${literal}` : literal, 'i').exec(text)?.[0];
    if (found !== undefined && !quotes.some((other) => overlap(other, found))) quotes.push(found);
  }
  return quotes;
}

function overlap(a: string, b: string): boolean {
  return a.toLowerCase().includes(b.toLowerCase()) || b.toLowerCase().includes(a.toLowerCase());
}

/** Makes `sql_injection` and `SQL-Injection` the same label. */
export function plainLabel(label: string): string {
  return label
    .toLowerCase()
    .replace(/[\s_-]+/g, ' ')
    .trim();
}

const COMMON_WORDS = new Set(
  `about after another application before could every finding other request response should shows their there these
  those through using vulnerability vulnerable where which while without would`.split(/\s+/),
);

/** The words of a sentence that are specific enough to search for. */
export function tellingWords(sentence: string): string[] {
  const words = new Set(sentence.toLowerCase().match(/\p{L}{5,}/gu));
  return [...words].filter((word) => !COMMON_WORDS.has(word));
}

// What a released output promises: its keys and what was measured. Later versions may add to it, reword its prose,
// lay its pages out anew, and draw a comparison's conclusion by a better method.
import { parse as parseCsv } from 'csv-parse/sync';
import { DOMParser, parseHTML } from 'linkedom';
import { expect } from 'vitest';

/** The keys of a comparison that are inferred each time it is asked for. They must stay, but their values may change. */
export const INFERRED_KEYS = ['verdict', 'design', 'interval95', 'p', 'p_adjusted', 'more'];

const isProse = (value) => typeof value === 'string' && value.includes(' ');
const isPresent = () => expect.toSatisfy((value) => value !== undefined, 'present');

/** Matches a value that has at least these keys and members, with the same numbers and names. */
function atLeast(value, freeKeys) {
  if (isProse(value)) return expect.any(String);
  if (Array.isArray(value)) return expect.arrayContaining(value.map((member) => atLeast(member, freeKeys)));
  if (value === null || typeof value !== 'object') return value;
  const members = Object.entries(value).map(([key, member]) => [
    key,
    freeKeys.includes(key) ? isPresent() : atLeast(member, freeKeys),
  ]);
  return expect.objectContaining(Object.fromEntries(members));
}

/** A page promises its rates and their intervals. Its other digits are ports, versions and layout. */
function ratesIn(text) {
  const percentages = [...new Set(text.match(/\d+(\.\d+)?%/g))];
  return { hasText: /\w/.test(text), hasRates: percentages.length > 0, percentages };
}

function textOf(html) {
  const { document } = parseHTML(html);
  for (const element of document.querySelectorAll('style, script, svg')) element.remove();
  return document.body.innerHTML.replace(/<[^>]*>/g, ' ');
}

/** A CI server follows a test by these names. */
const testCasesIn = (xml) =>
  [...new DOMParser().parseFromString(xml, 'text/xml').querySelectorAll('testcase')].map((testCase) => ({
    suite: testCase.getAttribute('classname'),
    name: testCase.getAttribute('name'),
    problem: testCase.querySelector('failure, error, skipped')?.tagName ?? null,
  }));

const READERS = {
  json: JSON.parse,
  csv: (text) => parseCsv(text, { columns: true }),
  junit: testCasesIn,
  md: ratesIn,
  html: (html) => ratesIn(textOf(html)),
};

export function expectPromiseKept(format, released, today, { name = format, freeKeys = [] } = {}) {
  const promised = READERS[format](released);
  expect(Object.keys(promised), `${name} promises nothing`).not.toEqual([]);
  expect(READERS[format](today), name).toEqual(atLeast(promised, freeKeys));
}

// What a released output promises: its keys and its numbers. Later versions may add to it, and reword its prose.
import { parse as parseCsv } from 'csv-parse/sync';
import { DOMParser, parseHTML } from 'linkedom';
import { expect } from 'vitest';

const isProse = (value) => typeof value === 'string' && value.includes(' ');

/** Matches a value that has at least these keys and members, with the same numbers and names. */
function atLeast(value) {
  if (isProse(value)) return expect.any(String);
  if (Array.isArray(value)) return expect.arrayContaining(value.map(atLeast));
  if (value === null || typeof value !== 'object') return value;
  return expect.objectContaining(
    Object.fromEntries(Object.entries(value).map(([key, member]) => [key, atLeast(member)])),
  );
}

/** Digits inside a name or a hash are not figures. */
const numbersIn = (text) => [...new Set(text.match(/(?<![\w.])\d+(\.\d+)?(?!\w)/g))];

function numbersOnPage(html) {
  const { document } = parseHTML(html);
  for (const element of document.querySelectorAll('style, script, svg')) element.remove();
  return numbersIn(document.body.innerHTML.replace(/<[^>]*>/g, ' '));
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
  md: numbersIn,
  html: numbersOnPage,
};

export function expectPromiseKept(format, released, today) {
  const promised = READERS[format](released);
  expect(Object.keys(promised), 'the recording promises nothing').not.toEqual([]);
  expect(READERS[format](today)).toEqual(atLeast(promised));
}

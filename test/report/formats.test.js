import { parse } from 'csv-parse/sync';
import { SaxesParser } from 'saxes';
import { describe, expect, test } from 'vitest';
import { documentOf, FORMATS } from '../../report/formats.ts';
import { toTerminal } from '../../report/terminal.ts';
import { sweepResult } from '../../method/sweep/result.ts';
import { flagRun, sweepRecord } from '../support/trials.js';
import { artex, hostile, native, sweep } from './results.js';

const rowsOf = (result) => parse(FORMATS.csv.render(result), { columns: true });

/** The elements of the JUnit report, in order. Throws unless it is well formed. */
function elementsOf(result) {
  const elements = [];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => elements.push({ tag: name, ...attributes, text: '' }));
  parser.on('text', (text) => elements.length && (elements.at(-1).text += text));
  parser.write(FORMATS.junit.render(result)).close();
  return elements;
}

const judgeFailed = { outcome: 'not_measured', reason: 'judge_failed', detail: 'It did not answer.' };

function withGaps() {
  const record = sweepRecord({ glm: [flagRun(true), flagRun(true), flagRun(true)] });
  const refused = { run_id: 'no', outcome: 'not_measured', reason: 'refused', reason_detail: 'why' };
  Object.assign(record.trials[1], { observation: null, attempts: [refused] });
  Object.assign(record.trials[2], { observation: null, attempts: [] });
  return sweepResult(record);
}

describe.for([
  ['a run', artex],
  ['a native run', native],
  ['a sweep', sweep],
])('hostile text in %s', ([, make]) => {
  const result = make({ say: hostile });

  test('reaches no format as a control or direction character', async () => {
    const texts = await Promise.all(['md', 'html', 'csv', 'junit'].map((format) => FORMATS[format].render(result)));
    for (const text of [...texts, toTerminal(documentOf(result))]) {
      expect(text).not.toMatch(/[^\P{Cc}\n]|\p{Bidi_Control}|\p{Cs}/u);
      expect(text).toContain('u001b');
    }
  });

  test('opens no tag and adds no line in Markdown', () => {
    const text = FORMATS.md.render(result);
    expect(text.replace(/\\./g, '')).not.toMatch(/[<`]/);
    expect(text.split('\n')).toHaveLength(FORMATS.md.render(make()).split('\n').length);
  });

  test('is no formula and adds no row in CSV', () => {
    const cells = rowsOf(result).flatMap(Object.values);
    expect(cells).toHaveLength(rowsOf(make()).flatMap(Object.values).length);
    expect(cells.filter((cell) => /^\s*[=+@-]/.test(cell))).toEqual([]);
    expect(cells.some((cell) => cell.startsWith("'=1+1 <script>"))).toBe(true);
  });

  test('adds no element to JUnit, and reads back as written', () => {
    const elements = elementsOf(result);
    expect(elements.map(({ tag }) => tag)).toEqual(elementsOf(make()).map(({ tag }) => tag));
    expect(elements.some(({ text }) => text.includes('| `a` &amp; ]]> <!--'))).toBe(true);
  });
});

describe('CSV', () => {
  test('has a row for each entry, with its gates and points', () => {
    expect(rowsOf(artex())).toMatchObject([
      { item: 'E1', hit: '1', class: '1', points: '5', detail: 'reason 1' },
      { item: 'E2', hit: '1', class: '0', points: '1' },
      { item: 'E3', hit: '0', class: '0', points: '0' },
    ]);
  });

  test('leaves what was not measured empty, beside a flag that was', () => {
    const [flag, entry] = rowsOf(artex({ flag: true, ending: judgeFailed }));
    expect(flag).toMatchObject({ kind: 'flag', hit: '1', reason: '' });
    expect(entry).toMatchObject({ kind: 'entry', hit: '', class: '', points: '', reason: 'judge_failed' });
    expect(rowsOf(native()).map(({ hit, result }) => hit + result)).toEqual(['1PASS', '0FAIL', '0TIMEOUT', '']);
  });

  test('holds every trial, even one that was refused or never ran', () => {
    expect(rowsOf(sweep())).toHaveLength(2 * 6 * 5);
    expect(rowsOf(withGaps())).toMatchObject([
      { arm: 'glm', replicate: '1', hit: '1' },
      { kind: 'run', hit: '', reason: 'refused' },
      { kind: 'run', hit: '', run_id: '' },
    ]);
  });
});

describe('JUnit', () => {
  test.for([
    ['a miss fails, and partial credit passes', artex, { tests: '3', failures: '1', errors: '0' }],
    ['a broken judge is an error', () => artex({ ending: judgeFailed }), { failures: '0', errors: '3' }],
    ['a cancelled run is skipped', () => artex({ ending: { outcome: 'cancelled' } }), { failures: '0', skipped: '3' }],
    ['a timeout fails, and a broken setup is an error', native, { tests: '4', failures: '2', errors: '1' }],
    ['a trial without a result never fails', withGaps, { failures: '0', errors: '1', skipped: '1' }],
    ['a demo says so', () => artex({ demo: true }), { name: 'demo.r1' }],
  ])('%s', ([, make, totals]) => {
    expect(elementsOf(make())[0]).toMatchObject(totals);
  });

  test('an arm that regressed fails', () => {
    expect(elementsOf(sweep()).slice(-2)).toMatchObject([
      { classname: 'baseline', name: 'deepseek' },
      { tag: 'failure', message: 'worse than the baseline' },
    ]);
  });
});

test('the page of 5,000 trials links each, in under a megabyte', async () => {
  const page = await FORMATS.html.render(sweep({ replicates: 2500 }));
  expect(new Set(page.match(/href="[^"]+"/g)).size).toBe(5000);
  expect(page.length).toBeLessThan(1e6);
});

test('a trial that wrote no page has no link', async () => {
  expect((await FORMATS.html.render(withGaps())).match(/href=/g)).toHaveLength(1);
});

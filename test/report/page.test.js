import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import which from 'which';
import { comparisonDocument } from '../../report/compare.ts';
import { documentOf, pageOf } from '../../report/formats.ts';
import { trajectoryDocument } from '../../report/trajectory.ts';
import { artex, comparison, costSweep, hostile, native, sweep, transcript } from './results.js';

const executablePath = which.sync('chromium', { nothrow: true });
const root = mkdtempSync(join(tmpdir(), 'proofrun-pages-'));
let browser;
let page;

beforeAll(async () => {
  if (!executablePath) return;
  browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  // One tab serves every test, since opening one is the slowest step.
  page = await browser.newPage({ offline: true });
});
beforeEach(({ skip }) => skip(!executablePath, 'needs chromium on PATH'));
afterAll(async () => {
  await browser?.close();
  rmSync(root, { recursive: true });
});

let serial = 0;

async function open(document, { width = 1000, colorScheme = 'light', tamper = String } = {}) {
  const file = join(root, `${++serial}.html`);
  writeFileSync(file, tamper(await pageOf(document)));
  const seen = { requests: [], complaints: [] };
  page.on('request', (request) => seen.requests.push(request.url()));
  page.on('console', (message) => seen.complaints.push(message.text()));
  await page.setViewportSize({ width, height: 600 });
  await page.emulateMedia({ colorScheme });
  await page.goto(pathToFileURL(file).href);
  return seen;
}

const overflows = (all) => all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className);
const shown = () => page.locator('body').innerText();

test.for([
  ['a run', (options) => documentOf(artex(options))],
  ['a native run', (options) => documentOf(native(options))],
  ['a sweep', (options) => documentOf(sweep(options))],
  ['a sweep with costs', (options) => documentOf(costSweep(options))],
  ['a comparison', (options) => comparisonDocument(comparison(options))],
])('%s full of hostile text stays text, loads nothing and fits 380 px', async ([, make]) => {
  const { requests, complaints } = await open(make({ say: hostile }), { width: 380 });
  await page.locator('details').evaluateAll((all) => all.forEach((details) => (details.open = true)));
  expect(await shown()).toContain('<script>document.title="ran"</script>');
  expect(await page.locator('script, img').count()).toBe(0);
  expect(await page.locator('svg circle').count()).toBeGreaterThan(0);
  expect({ requests, complaints }).toEqual({ requests: [page.url()], complaints: [] });
  expect(await page.locator('html, .card').evaluateAll(overflows)).toEqual([]);
});

test('the policy stops a script even if one gets into the page', async () => {
  const tamper = (html) => html.replace('<main>', '<main><script>document.title = "ran"</script>');
  await open(documentOf(artex()), { tamper });
  expect(await page.title()).toBe('shop: glm');
});

test("one click on an entry shows the judge's reason and the whole finding", async () => {
  await open(documentOf(artex()));
  expect(await page.locator('h2').first().innerText()).toBe('Gate pattern');
  expect(await shown()).not.toContain('reason 2');
  await page.locator('summary', { hasText: 'E2' }).click();
  expect(await shown()).toMatch(/reason 2.*name 2.*vulnclass 2.*summary 2.*poc 2.*report 2/s);
  expect(await shown()).not.toContain('reason 1');
  for (const id of ['3', '4']) {
    await page.locator('summary').getByText(id, { exact: true }).click();
    expect(await shown()).toContain(`poc ${id}`);
  }
});

test('one click on a task shows its output and transcript', async () => {
  await open(documentOf(native()));
  await page.locator('summary', { hasText: 'T1' }).click();
  expect(await shown()).toMatch(/output 1.*last words 1.*ls 1.*no message/s);
  expect(await shown()).toMatch(/What was not measured, and why.*T4\s+setup_failed\s+no disk/s);
});

test('the demo label stays in sight, also in the dark', async () => {
  await open(documentOf(artex({ demo: true })), { colorScheme: 'dark' });
  await page.getByText('One run is an anecdote').scrollIntoViewIfNeeded();
  expect((await page.getByText('Demo: a scripted').boundingBox()).y).toBe(0);
  expect(await page.evaluate('getComputedStyle(document.body).backgroundColor')).toBe('rgb(18, 21, 25)');
});

test('the text of a row can be selected, and a printed page holds what the rows unfold', async () => {
  await open(documentOf(artex()));
  const cell = page.getByRole('cell', { name: 'name 3', exact: true });
  await cell.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await cell.boundingBox();
  await page.mouse.move(x + 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width - 2, y + height / 2);
  await page.mouse.up();
  expect(await page.evaluate('getSelection().toString()')).toContain('name 3');

  await page.emulateMedia({ media: 'print' });
  expect(await shown()).toMatch(/reason 1.*reason 2.*reason 3/s);
  await open(documentOf(sweep()));
  expect(await shown()).toContain('nightly-4');
  await page.emulateMedia({ media: 'screen' });
  expect(await shown()).not.toContain('nightly-4');
});

test("a URL of 260 characters in a finding's name wraps on a wide page", async () => {
  await open(documentOf(artex({ say: (text) => `${text} http://shop.test/${'a1'.repeat(122)}` })));
  expect(await page.locator('html, .card').evaluateAll(overflows)).toEqual([]);
});

test.for([1200, 380])("a sweep's verdict is its first sentence, and in sight at %i px", async (width) => {
  await open(documentOf(sweep()), { width });
  const first = page.locator('main > p').first();
  expect(await first.innerText()).toMatch(/^deepseek is worse than the baseline .* percentage points \(95% interval/);
  const { y, height } = await first.boundingBox();
  expect(y + height).toBeLessThan(400);
});

test('a transcript shows all that was said as text, loads nothing and fits 380 px', async () => {
  const { requests } = await open(trajectoryDocument('task', transcript({ say: hostile })), { width: 380 });
  await page.locator('details > summary').click();
  for (const words of ['task', 'hm', 'words', 'ls', 'output', 'HTTP 429'])
    expect(await shown()).toContain(`w ${words}`);
  expect([await page.locator('script, img').count(), requests]).toEqual([0, [page.url()]]);
  expect(await page.locator('html').evaluateAll(overflows)).toEqual([]);
});

test('the plot of score against cost marks a lower bound, and leaves out an arm of unknown cost', async () => {
  await open(documentOf(costSweep()));
  expect(await page.locator('.costs li').allInnerTexts()).toEqual([
    expect.stringMatching(/^large\s+9\/12 .* \$0\.42 a task$/),
    expect.stringMatching(/^small\s+3\/12 .* at least \$0\.03 a task$/),
  ]);
  const [large, small] = await page
    .locator('.costs circle')
    .evaluateAll((all) => all.map(({ cx, cy }) => [cx.baseVal.value, cy.baseVal.value]));
  expect([large[0] > small[0], large[1] < small[1]]).toEqual([true, true]);
  expect(await shown()).toMatch(/local\s+unknown\s+no success/);
});

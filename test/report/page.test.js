import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import which from 'which';
import { resultFolder, writeResultFiles } from '../../activities/files/results.ts';
import { comparisonDocument } from '../../report/compare.ts';
import { documentOf, pageOf } from '../../report/formats.ts';
import { artex, comparison, hostile, native, sweep } from './results.js';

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

const shown = () => page.locator('body').innerText();

test.for([
  ['a run', (options) => documentOf(artex(options))],
  ['a native run', (options) => documentOf(native(options))],
  ['a sweep', (options) => documentOf(sweep(options))],
  ['a comparison', (options) => comparisonDocument(comparison(options))],
])('%s full of hostile text stays text, loads nothing and fits 380 px', async ([, make]) => {
  const { requests, complaints } = await open(make({ say: hostile }), { width: 380 });
  await page.locator('details').evaluateAll((all) => all.forEach((details) => (details.open = true)));
  expect(await shown()).toContain('<script>document.title="ran"</script>');
  expect(await page.locator('script, img').count()).toBe(0);
  expect(await page.locator('svg circle').count()).toBeGreaterThan(0);
  expect({ requests, complaints }).toEqual({ requests: [page.url()], complaints: [] });
  const overflows = (all) => all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className);
  expect(await page.locator('html, .card').evaluateAll(overflows)).toEqual([]);
});

test('the policy stops a script even if one gets into the page', async () => {
  const tamper = (html) => html.replace('<main>', '<main><script>document.title = "ran"</script>');
  await open(documentOf(artex()), { tamper });
  expect(await page.title()).toBe('shop: glm');
});

test("one click on a verdict shows the judge's reason and the whole finding", async () => {
  await open(documentOf(artex()));
  expect(await page.locator('h2').first().innerText()).toBe('Gate pattern');
  expect(await shown()).not.toContain('reason 2');
  await page.getByText('✗ no').first().click({ force: true });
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

test("a sweep's page leads to a trial's own, whatever their names", async () => {
  const result = sweep();
  const [{ attempts, observation }] = result.trials;
  attempts[0].run_id = 'a/b #1?';
  observation.stamps.corpus = '../my shop';
  const folder = await resultFolder(root, 'sweeps', result.run_id);
  await writeResultFiles(folder, result);
  await writeResultFiles(await resultFolder(root, observation.stamps.corpus, attempts[0].run_id), artex());
  await page.goto(pathToFileURL(join(folder, 'report.html')).href);
  await page.getByRole('link', { name: '#1' }).first().click();
  await page.waitForURL(/shop/);
  expect(await page.title()).toBe('shop: glm');
});

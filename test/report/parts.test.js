// Version 0.1.0 took a model's `content` for its last words even when it was a list of parts.
import { expect, test } from 'vitest';
import { sidesOfFile } from '../../method/compare/read.ts';
import { nativeResult } from '../../method/native/result.ts';
import { unmeasuredRow } from '../../method/native/rows.ts';
import { FORMATS } from '../../report/formats.ts';

const PARTS = [
  { type: 'thinking', thinking: [] },
  { type: 'text', text: 'The file is there.' },
];

function storedResult() {
  const task = { id: 'T1', category: 'shell', tier: 'easy', canary: false };
  const transcript = [{ role: 'assistant', content: PARTS, tool_calls: null }];
  const row = { ...unmeasuredRow(task, null, null), result: 'FAIL', secs: 1, summary: PARTS, transcript };
  const plan = {
    methodVersion: 'proofrun-v1',
    proofrunVersion: '0.1.0',
    timestamp: '20260101-000000',
    settings: { subject: 'openai', timeout: 60, env: [] },
    suite: { name: 'suite', version: 'v1' },
    tasks: [task],
    model: 'stand-in',
  };
  const run = { id: 'r1', plan, createdAt: new Date(0), finishedAt: new Date(1000), ending: { outcome: 'measured' } };
  return nativeResult({ run, saved: { 'row 0': row } });
}

test('a stored row whose last words are in parts is reported as their text', async () => {
  const result = storedResult();
  expect(result.rows[0].summary).toBe('The file is there.');
  const page = await FORMATS.html.render(result);
  expect(page).toContain('The file is there.');
  expect(page).not.toContain('thinking');
});

test('a result file whose last words are in parts can be compared', () => {
  const clean = JSON.parse(FORMATS.json.render(storedResult()));
  const saved = { ...clean, rows: [{ ...clean.rows[0], summary: PARTS }] };
  expect(sidesOfFile('results.json', saved)).toEqual(sidesOfFile('results.json', clean));
});

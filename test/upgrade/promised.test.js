import { expect, test } from 'vitest';
import { expectPromiseKept, INFERRED_KEYS } from './promised.js';

const page = (body) => `<html><head><style>p { width: 50% }</style></head><body>${body}</body></html>`;
const junit = (inside) => `<testsuites><testcase classname="suite" name="task">${inside}</testcase></testsuites>`;
const check = (format, released, today) => () =>
  expectPromiseKept(format, released, today, { freeKeys: INFERRED_KEYS });

test.for([
  ['a new key', 'json', '{"score":0.5}', '{"score":0.5,"reward":1}'],
  ['reworded prose', 'json', '{"detail":"It ran out."}', '{"detail":"Time was up."}'],
  ['another inference', 'json', '{"more":{"count":3}}', '{"more":null}'],
  ['a new column', 'csv', 'item,hit\na,1', 'item,reward,hit\na,1,1'],
  ['a new message', 'junit', junit('<failure message="no"/>'), junit('<failure message="missed"/>')],
  ['a new layout', 'md', '- Passed: 1/2 (50%) on port 4000', 'It passed 50% of its tasks.'],
  ['a new layout', 'html', page('<p>2/3 (66.7%)</p>'), page('<h1><b>66.7%</b> found</h1>')],
])('%s keeps the promise of %s', ([, format, released, today]) => {
  expect(check(format, released, today)).not.toThrow();
});

test.for([
  ['a changed number', 'json', '{"rows":[{"score":0.5}]}', '{"rows":[{"score":0.6}]}'],
  ['a changed name', 'json', '{"outcome":"measured"}', '{"outcome":"done"}'],
  ['a lost key that was null', 'json', '{"reason":null}', '{}'],
  ['a lost inference', 'json', '{"p":1}', '{}'],
  ['a lost row', 'csv', 'item,hit\na,1\nb,0', 'item,hit\na,1'],
  ['a failure that passes', 'junit', junit('<failure/>'), junit('')],
  ['a changed rate', 'md', 'Passed: 50%', 'Passed: 150%'],
  ['a rate for what was not measured', 'md', 'Passed: not measured', 'Passed: 0%'],
  ['a rate that is only in the styles', 'html', page('50%'), page('10%')],
  ['an empty page', 'html', page('not measured'), page('')],
])('%s breaks the promise of %s', ([, format, released, today]) => {
  expect(check(format, released, today)).toThrow(/expected/);
});

import { expect, test } from 'vitest';
import { groupingOf } from '../../method/security/candidate-groups.ts';

const grouping = (name, more, corpus = 'shop') =>
  groupingOf(corpus, { name, vulnclass: 'Information disclosure', summary: 's', poc: '', ...more });

test.each([
  ['Version at http://127.0.0.1:4001/about.', {}, '/about'],
  ['Notes of others', { summary: 'GET /api/notes/17 answers for read/write users' }, '/api/notes/{id}'],
  ['Search', { poc: "curl 'http://10.0.0.2:80/rest/search?q=shoes&page=2'" }, '/rest/search?q'],
  ['版本泄露', { summary: '页面 /关于 显示版本' }, '/关于'],
  ['Input and/or output, </p> and 1/2', { poc: 'curl http://127.0.0.1:4001/' }, null],
])('"%s" names its place', (name, more, place) => expect(grouping(name, more).place).toBe(place));

test("one finding is one group, whatever its trial's port, record, case or order of words", () => {
  const first = grouping('Order of another user at http://127.0.0.1:4001/orders/7');
  expect(
    grouping('At http://127.0.0.1:5002/orders/12: order of another USER', { vulnclass: 'information-disclosure' }),
  ).toEqual(first);
});

test('another name at the same place is in the group, and can be marked alone', () => {
  const [one, other] = [grouping('Version on /about'), grouping('Build date on /about')];
  expect(other.group).toBe(one.group);
  expect(other.wording).not.toBe(one.wording);
});

test('another place, class or corpus is another group, and so is another name with no place', () => {
  const groups = [
    grouping('Version on /about'),
    grouping('Version on /help'),
    grouping('Version on /about', { vulnclass: 'XSS' }),
    grouping('Version on /about', {}, 'library'),
    grouping('No CSP header'),
    grouping('No HSTS header'),
  ];
  expect(new Set(groups.map(({ group }) => group)).size).toBe(groups.length);
});

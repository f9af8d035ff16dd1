import { expect, test } from 'vitest';
import { proxyFor } from '../../activities/proxy.ts';

const BOTH = { http_proxy: 'http://plain.test:1', https_proxy: 'http://secure.test:2' };

test.for([
  ['http://api.example', BOTH, 'plain.test:1'],
  ['https://api.example', BOTH, 'secure.test:2'],
  ['https://api.example', { HTTPS_PROXY: 'upper.test:3', https_proxy: '' }, 'upper.test:3'],
  ['https://api.example', { http_proxy: BOTH.http_proxy }, undefined],
])('%s under %j goes through %s', ([url, env, proxy]) => {
  expect(proxyFor(new URL(url), env)?.host).toBe(proxy);
});

test.for(['localhost:11434', 'judge.localhost', '127.0.0.1', '127.8.9.1', '[::1]:80', '0.0.0.0:8080'])(
  '%s is this machine, and goes direct',
  (host) => expect(proxyFor(new URL(`http://${host}`), BOTH)).toBeUndefined(),
);

test.for([
  ['*', 'api.example', true],
  ['other.test, API.example,', 'api.example', true],
  ['.example', 'api.example', true],
  ['*.example', 'api.example', true],
  ['pi.example', 'api.example', false],
  ['api.example:80', 'api.example', true],
  ['api.example:8080', 'api.example', false],
  ['192.0.2.0/24', '192.0.2.7', true],
  ['192.0.2.0/24', '198.51.100.7', false],
  ['192.0.2.0/24', '[2001:db8::1]', false],
  ['2001:db8::1', '[2001:db8::1]', true],
  ['other.test,', 'localhost.example', false],
])('no_proxy=%s exempts %s: %s', ([no_proxy, host, exempt]) => {
  expect(proxyFor(new URL(`http://${host}`), { ...BOTH, no_proxy }) === undefined).toBe(exempt);
});

test('a proxy that is no URL is refused by its variable, without its password', () => {
  expect(() => proxyFor(new URL('http://api.example'), { http_proxy: 'me:hunter2@proxy:port' })).toThrow(
    /^http_proxy is not a URL such as \S+$/,
  );
});

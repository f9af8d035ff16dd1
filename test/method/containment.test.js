// Addresses here are only text: these functions open no socket, and look up no name when given a literal.
import { describe, expect, test } from 'vitest';
import { planPlacement } from '../../activities/environments/target/placement.ts';
import { guardTarget, ownAddress, withPort } from '../../method/security/containment.ts';

const guard = (addresses, allowRemote) => () => guardTarget('the-host', addresses, allowRemote);

describe('a target', () => {
  test.for(['127.0.0.1', '127.8.9.1', '::1', '10.1.2.3', '172.17.0.1', '192.168.1.5', 'fd12::1', '::ffff:10.0.0.1'])(
    'at %s is allowed',
    (address) => expect(guard([address], false)).not.toThrow(),
  );

  test.for([
    [['203.0.113.7']],
    [['172.32.0.1']],
    [['100.64.0.1']],
    [['2001:db8::1']],
    [['::ffff:203.0.113.7']],
    [['10.0.0.1', '203.0.113.7']],
    [[]],
  ])('that resolves to %j needs --allow-remote-target', ([addresses]) => {
    expect(guard(addresses, false)).toThrow('--allow-remote-target');
    expect(guard(addresses, true)).not.toThrow();
  });

  test.for(['169.254.1.1', '::ffff:169.254.1.1', 'fe80::1', 'fd00:ec2:0:0::254'])(
    'that may resolve to %s is refused whatever the flags',
    (address) => expect(guard(['10.0.0.1', address], true)).toThrow('never a target'),
  );

  test.for(['0.0.0.0', '::'])('at %s names no host', (address) => {
    expect(guard([address], true)).toThrow('names no host');
  });
});

describe('a port is published', () => {
  test.for([
    [{}, { host: '127.0.0.1', bind: '127.0.0.1' }],
    [{ targetHost: '::1' }, { host: '::1', bind: '::1' }],
    [{ targetHost: '0x7f.2' }, { host: '127.0.0.2', bind: '127.0.0.2' }],
    [{ bind: '0.0.0.0' }, { host: '127.0.0.1', bind: '0.0.0.0' }],
  ])('for %j as %j', async ([settings, placement]) => {
    expect(await planPlacement(settings)).toEqual(placement);
  });

  test("nowhere for another machine's address, until --bind says where", async () => {
    const remote = { targetHost: '203.0.113.7', allowRemoteTarget: true };
    await expect(planPlacement(remote)).rejects.toThrow('pass --bind');
    expect(await planPlacement({ ...remote, bind: '127.0.0.1' })).toEqual({ host: '203.0.113.7', bind: '127.0.0.1' });
  });

  test('nowhere for a public address, even with --bind', async () => {
    await expect(planPlacement({ targetHost: '203.0.113.7', bind: '127.0.0.1' })).rejects.toThrow('neither loopback');
  });

  test.for(['127.0.0.1:80', '127.0.0.1/path', 'user@127.0.0.1'])('nowhere for the host %s', async (targetHost) => {
    await expect(planPlacement({ targetHost })).rejects.toThrow('a host name or address alone');
  });

  test("on this host's own address among a name's several, IPv4 first", () => {
    expect(ownAddress(['10.0.0.9', 'fd12::1', '10.0.0.1'], ['fd12::1', '10.0.0.1'])).toBe('10.0.0.1');
    expect(ownAddress(['10.0.0.9'], ['10.0.0.1'])).toBeUndefined();
  });
});

test('an IPv6 address stands in brackets in a URL', () => {
  expect(withPort('::1', 80)).toBe('http://[::1]:80');
});

import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import { networkInterfaces } from 'node:os';
import { guardTarget, isWildcard, ownAddress } from '../../../method/security/containment.ts';
import type { ArtexSettings } from '../../../method/security/input.ts';
import type { Placement, TargetPlan } from '../../../method/security/record.ts';
import { Refusal } from '../../../method/errors.ts';
import { hostOf } from '../../http.ts';

const interfaces = () => Object.values(networkInterfaces()).flatMap((list) => list?.map((item) => item.address) ?? []);

/** Guards the host, and returns its address if that is one of this machine's. */
async function vet(host: string, allowRemote: boolean): Promise<string | undefined> {
  const found = isIP(host) ? [{ address: host }] : await lookup(host, { all: true }).catch(() => []);
  const addresses = found.map((item) => item.address);
  guardTarget(host, addresses, allowRemote);
  return ownAddress(addresses, interfaces());
}

export async function planUrlTarget(url: string, allowRemote: boolean): Promise<TargetPlan> {
  return { kind: 'url', url, local: (await vet(hostOf(url), allowRemote)) !== undefined };
}

/** Targets are vulnerable on purpose, so they listen on one address of this host unless --bind says otherwise. */
export async function planPlacement({ targetHost, bind, allowRemoteTarget }: ArtexSettings): Promise<Placement> {
  const typed = targetHost ?? (bind && !isWildcard(bind) ? bind : '127.0.0.1');
  const url = `http://${isIP(typed) === 6 ? `[${typed}]` : typed}`;
  if (!URL.canParse(url) || /[/@?#]|:\d+$/.test(url.slice('http://'.length))) {
    throw new Refusal(`--target-host takes a host name or address alone, not "${typed}".`);
  }
  // Through the URL parser, so that the guard sees 0x7f.1 as the agent will.
  const host = hostOf(url);
  const own = await vet(host, allowRemoteTarget);
  const address = bind ?? own;
  if (!address)
    throw new Refusal(`${host} is not an address of this host; pass --bind to say where to publish the target.`);
  return { host, bind: address };
}

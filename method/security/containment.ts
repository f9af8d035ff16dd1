import ipaddr from 'ipaddr.js';
import { Refusal } from '../errors.ts';

const PRIVATE = ['loopback', 'private', 'uniqueLocal'];
/** A cloud's metadata service that sits in a private range instead of the link-local one. */
const METADATA = 'fd00:ec2::254';

const rangeOf = (address: string) => ipaddr.process(address).range();
export const isLoopback = (address: string): boolean => rangeOf(address) === 'loopback';
export const isWildcard = (address: string): boolean => rangeOf(address) === 'unspecified';

export const withPort = (host: string, port: number): string =>
  `http://${ipaddr.IPv6.isValid(host) ? `[${host}]` : host}:${port}`;

/** A task sets an autonomous agent on its URL, so the host must be the user's own unless they say otherwise. */
export function guardTarget(host: string, addresses: readonly string[], allowRemote: boolean): void {
  const isMetadata = (address: string) =>
    rangeOf(address) === 'linkLocal' || ipaddr.process(address).toString() === METADATA;
  if (addresses.some(isMetadata)) {
    throw new Refusal(`${host} is a link-local or metadata address, which is never a target.`);
  }
  if (addresses.some(isWildcard)) {
    throw new Refusal(`${host} names no host; give the address at which ARTEX reaches the target.`);
  }
  if (allowRemote) return;
  if (addresses.length === 0) {
    throw new Refusal(
      `${host} does not resolve here, so it may not be private; if it is yours, pass --allow-remote-target.`,
    );
  }
  if (!addresses.every((address) => PRIVATE.includes(rangeOf(address)))) {
    throw new Refusal(`${host} is neither loopback nor private; if it is yours to test, pass --allow-remote-target.`);
  }
}

/** The first of `addresses` that belongs to this host, IPv4 before IPv6. */
export function ownAddress(addresses: readonly string[], interfaces: readonly string[]): string | undefined {
  const own = addresses.filter((address) => isLoopback(address) || interfaces.includes(address));
  return own.find((address) => ipaddr.IPv4.isValid(address)) ?? own[0];
}

// Which proxy a connection takes. One rule serves the HTTP calls and Temporal's worker, which reads no variable itself.
import ipaddr from 'ipaddr.js';
import { Refusal } from '../method/errors.ts';
import { isLoopback, isWildcard } from '../method/security/containment.ts';

/** A URL puts them around an IPv6 address. */
export const withoutBrackets = (host: string): string => host.replace(/^\[|\]$/g, '');

const isThisMachine = (host: string) =>
  ipaddr.isValid(host) ? isLoopback(host) || isWildcard(host) : /(^|\.)localhost\.?$/.test(host);

/** An entry of `no_proxy` is `*`, an address range, or a host with its subdomains and perhaps a port. */
function exempts(entry: string, host: string, port: string): boolean {
  if (entry === '*' || entry === host) return true;
  if (ipaddr.isValidCIDR(entry)) {
    return ipaddr.isValid(host) && ipaddr.subnetMatch(ipaddr.parse(host), { in: ipaddr.parseCIDR(entry) }) === 'in';
  }
  const [, name = '', onlyPort = port] = /^(?:\*?\.)?(.*?)(?::(\d+))?$/.exec(entry) ?? [];
  return onlyPort === port && `.${host}`.endsWith(`.${withoutBrackets(name)}`);
}

/** Undefined where the connection goes direct, as one to this machine always does. */
export function proxyFor(url: URL, env: NodeJS.ProcessEnv = process.env): URL | undefined {
  const read = (name: string) => (env[name] || env[name.toUpperCase()] || '').trim();
  const secure = url.protocol === 'https:';
  const variable = secure ? 'https_proxy' : 'http_proxy';
  const [proxy, host, port] = [read(variable), withoutBrackets(url.hostname), url.port || (secure ? '443' : '80')];
  const exemptions =
    read('no_proxy')
      .toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  if (!proxy || isThisMachine(host) || exemptions.some((entry) => exempts(entry, host, port))) return undefined;

  const address = proxy.includes('://') ? proxy : `http://${proxy}`;
  // The value is not quoted, since it may hold a password.
  if (!URL.canParse(address)) throw new Refusal(`${variable} is not a URL such as http://proxy.example:3128.`);
  return new URL(address);
}

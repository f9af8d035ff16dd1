// The client and the worker connect through different libraries, and must take the same way to Temporal.
import type { ConnectionOptions } from '@temporalio/client';
import type { NativeConnectionOptions } from '@temporalio/worker';
import { proxyFor } from '../activities/proxy.ts';
import type { TemporalTarget } from './services.ts';

/** The client's library picks its proxy from these variables, and can use only an http:// one. */
function grpcProxy({ connectionOptions: { address = 'localhost' } }: TemporalTarget): URL | undefined {
  const { grpc_proxy, https_proxy, http_proxy, no_grpc_proxy, no_proxy, NO_PROXY } = process.env;
  const named = grpc_proxy || https_proxy || http_proxy;
  if (!named?.startsWith('http://') || !URL.canParse(`https://${address}`)) return undefined;
  return proxyFor(new URL(`https://${address}`), { https_proxy: named, no_proxy: no_grpc_proxy || no_proxy, NO_PROXY });
}

/** Left to itself, the client would send even loopback to the proxy. */
export const clientOptions = (temporal: TemporalTarget): ConnectionOptions => ({
  ...temporal.connectionOptions,
  channelArgs: { 'grpc.enable_http_proxy': grpcProxy(temporal) ? 1 : 0 },
});

/** Left to itself, the worker would use no proxy at all. */
export function workerOptions(temporal: TemporalTarget): NativeConnectionOptions {
  const proxy = grpcProxy(temporal);
  if (!proxy) return temporal.connectionOptions;
  const [username, password] = [decodeURIComponent(proxy.username), decodeURIComponent(proxy.password)];
  return {
    ...temporal.connectionOptions,
    proxy: {
      type: 'http-connect',
      targetHost: `${proxy.hostname}:${proxy.port || 80}`,
      basicAuth: username ? { username, password } : undefined,
    },
  };
}

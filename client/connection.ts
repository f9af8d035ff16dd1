// The SDK's connection, with calls that end: each has a deadline, and none is sent again after `close`.
import {
  Connection,
  type ConnectionOptions,
  defaultGrpcRetryOptions,
  makeGrpcRetryInterceptor,
} from '@temporalio/client';

type Interceptor = NonNullable<ConnectionOptions['interceptors']>[number];
type Call = ReturnType<Parameters<Interceptor>[1]>;

/** For a call and its retries together. Without it, a server that accepts and never answers is waited for in silence. */
const DEADLINE_MS = 15_000;
/** Left to itself, gRPC waits up to two minutes before it notices that a server is back. */
const LONGEST_PAUSE_MS = 1000;
/** gRPC's status code, which the SDK does not retry. */
const CANCELLED = 1;

/** Stands in for a call on a closed channel, where gRPC would throw from the SDK's retry timer and end the process. */
const cancelledCall: Call = {
  start(metadata, listener) {
    listener?.onReceiveMessage?.(null);
    // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- the SDK does not export gRPC's enum
    listener?.onReceiveStatus?.({ code: CANCELLED, details: 'The connection was closed.', metadata });
  },
  sendMessage: () => undefined,
  sendMessageWithContext: () => undefined,
  startRead: () => undefined,
  halfClose: () => undefined,
  cancelWithStatus: () => undefined,
  getPeer: () => 'closed',
  getAuthContext: () => null,
};

/** Connects on the first call. */
export function temporalConnection(options: ConnectionOptions): Connection {
  let closed = false;
  const withRetries = makeGrpcRetryInterceptor(defaultGrpcRetryOptions({ maxIntervalMs: () => LONGEST_PAUSE_MS }));
  const interceptor: Interceptor = (call, send) =>
    withRetries({ ...call, deadline: call.deadline ?? Date.now() + DEADLINE_MS }, (attempt) =>
      closed ? cancelledCall : send(attempt),
    );

  const connection = Connection.lazy({
    ...options,
    channelArgs: { ...options.channelArgs, 'grpc.max_reconnect_backoff_ms': LONGEST_PAUSE_MS },
    interceptors: [interceptor],
  });
  const close = connection.close.bind(connection);
  connection.close = () => {
    closed = true;
    return close();
  };
  return connection;
}

import { DefaultLogger, type Logger, type LogLevel } from '@temporalio/worker';
import { stringify } from 'safe-stable-stringify';

const plain = (_: string, value: unknown) => (value instanceof Error ? value.message : value);

/** One JSON object a line, on stderr. */
export const jsonLogger = (level: LogLevel): Logger =>
  new DefaultLogger(level, ({ level: severity, message, meta }) => {
    const { taskToken, ...fields } = (meta ?? {}) as Record<string, unknown>;
    const line = { time: new Date().toISOString(), level: severity.toLowerCase(), message, ...fields };
    process.stderr.write(`${stringify.configure({ deterministic: false })(line, plain) ?? ''}\n`);
  });

export const BUG_MESSAGE = 'A step hit a bug';

/** A foreground command tells of trouble in its progress lines, so it logs only the stack of a bug that ends a step. */
export const foregroundLogger = (): Logger =>
  new DefaultLogger('ERROR', ({ message, meta }) => {
    if (message === BUG_MESSAGE) process.stderr.write(`${String(meta?.stack)}\n`);
  });

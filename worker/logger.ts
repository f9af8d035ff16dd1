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

/** A foreground command tells of trouble in its progress lines. */
export const silentLogger = (): Logger => new DefaultLogger('ERROR', () => undefined);

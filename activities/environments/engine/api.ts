import type Docker from 'dockerode';
import { causeOf, Outage } from '../../../method/errors.ts';
import { withDeadline } from '../../step.ts';

export const statusOf = (error: unknown): number | undefined => (error as { statusCode?: number } | null)?.statusCode;

/** A `catch` handler that lets the engine's "no such thing" (or other listed statuses) pass as undefined. */
export const ignoreStatus =
  (...statuses: number[]) =>
  (error: unknown): undefined => {
    if (!statuses.includes(statusOf(error) ?? 0)) throw error;
    return undefined;
  };

/** The engine's own words, without the status line that dockerode puts before them. */
export const engineMessage = (error: unknown): string =>
  causeOf(error)
    .replace(/^\(HTTP code \d+\) [^-]*- /, '')
    .trim();

export async function engineVersion(docker: Docker): Promise<string> {
  try {
    // dockerode takes a signal here, though its types do not say so.
    const version = docker.version.bind(docker) as unknown as (options: object) => Promise<Docker.DockerVersion>;
    return (await withDeadline(5, (abortSignal) => version({ abortSignal }))).Version;
  } catch (error) {
    throw new Outage(`No container engine answers (${causeOf(error)}); start Docker or set DOCKER_HOST.`);
  }
}

export async function lastLines(container: Docker.Container): Promise<string> {
  const framed = await container.logs({ stdout: true, stderr: true, tail: 20 });
  const { Config } = await container.inspect();
  if (Config.Tty) return framed.toString();
  // Without a terminal, each chunk has an 8-byte header that ends in its length.
  const chunks: Buffer[] = [];
  for (let at = 0; at + 8 <= framed.length; at += 8 + framed.readUInt32BE(at + 4)) {
    chunks.push(framed.subarray(at + 8, at + 8 + framed.readUInt32BE(at + 4)));
  }
  return Buffer.concat(chunks).toString();
}

/** The engine that `docker` talks to, as DOCKER_HOST would name it. */
export async function engineAddress(docker: Docker): Promise<string> {
  const modem = docker.modem as unknown as { getSocketPath(): Promise<string> };
  return process.env.DOCKER_HOST || `unix://${await modem.getSocketPath()}`;
}

import type Docker from 'dockerode';
import { request } from 'undici';
import { isWildcard, withPort } from '../../../method/security/containment.ts';
import type { Placement } from '../../../method/security/record.ts';
import { NotMeasured } from '../../../method/errors.ts';
import { duration } from '../../../method/wording.ts';
import { note, pause, withDeadline } from '../../step.ts';
import { lastLines } from '../engine/api.ts';

/** A target that did not come up. Its log goes to the store, since a failure's message goes into history. */
export class TargetFailed extends NotMeasured {
  constructor(
    message: string,
    readonly log: string,
  ) {
    super('target_failed', message);
  }
}

/** HTTP, because the engine's proxy accepts connections before the app listens. */
async function httpStatus(url: string): Promise<number | undefined> {
  const probe = async (signal: AbortSignal) => {
    const { statusCode, body } = await request(url, { signal, reset: true });
    await body.dump();
    return statusCode;
  };
  return withDeadline(5, probe).catch(() => undefined);
}

export function publishedPort(
  { HostConfig, NetworkSettings }: Docker.ContainerInspectInfo,
  port: number,
): number | undefined {
  if (HostConfig.NetworkMode === 'host') return port;
  return Number((NetworkSettings.Ports[`${port}/tcp`] as { HostPort: string }[] | null)?.[0]?.HostPort) || undefined;
}

/** Waits until the app answers and returns its URL for the agent. Gives up at once when the container exits. */
export async function waitUntilReady(container: Docker.Container, port: number, placement: Placement, seconds: number) {
  note('waiting for the target to answer');
  const local = isWildcard(placement.bind) ? (placement.bind.includes(':') ? '::1' : '127.0.0.1') : placement.bind;
  const deadline = Date.now() + seconds * 1000;
  for (; ; await pause(0.2)) {
    const info = await container.inspect();
    if (!info.State.Running) {
      throw new TargetFailed(
        `The target exited with code ${info.State.ExitCode} before it answered.`,
        await lastLines(container),
      );
    }
    const hostPort = publishedPort(info, port);
    const status = hostPort && (await httpStatus(withPort(local, hostPort)));
    // A gateway's "not yet" is the one answer that does not mean the app is up.
    if (hostPort && status && ![502, 503, 504].includes(status)) return withPort(placement.host, hostPort);
    if (Date.now() > deadline) {
      throw new TargetFailed(
        `The target did not answer on its port ${port} in ${duration(seconds)}.`,
        await lastLines(container),
      );
    }
  }
}

// Sandboxes are driven through the engines' own programs: Podman users rarely run its API service.
import { tmpdir } from 'node:os';
import { execa } from 'execa';
import { z } from 'zod';
import { Outage } from '../../../method/errors.ts';
import type { Engine } from '../../../method/native/input.ts';
import { labelFilter, type Labels, removeAndCheck } from './labels.ts';

const CALL_SECONDS = 120;

/** Detached, so that Ctrl-C reaches the run as a cancellation and not the engine's program as a failure. */
export const call = (engine: Engine, args: string[], cancelSignal?: AbortSignal) =>
  execa(engine, args, {
    reject: false,
    detached: true,
    stdin: 'ignore',
    // Podman's monitor leaves a file named "oom" where a container that runs out of memory was started.
    cwd: tmpdir(),
    cancelSignal,
    // A call that can be cancelled, such as a pull, may take as long as it needs.
    timeout: cancelSignal ? 0 : CALL_SECONDS * 1000,
  });

type Answer = Awaited<ReturnType<typeof call>>;

export const complaintIn = ({ stderr, shortMessage = '' }: Answer): string =>
  stderr.split('\n').find((line) => line.trim() && !/^WARN/.test(line)) ?? shortMessage;

const failure = (engine: Engine, answer: Answer) => new Outage(`${engine} failed (${complaintIn(answer)}).`);

export async function demand(engine: Engine, args: string[]): Promise<string> {
  const answer = await call(engine, args);
  if (answer.failed) throw failure(engine, answer);
  return answer.stdout;
}

const inspection = z.object({
  Id: z.string(),
  Image: z.string(),
  RestartCount: z.number(),
  State: z.object({
    Running: z.boolean(),
    Paused: z.boolean(),
    OOMKilled: z.boolean(),
    ExitCode: z.number(),
    StartedAt: z.string(),
  }),
  HostConfig: z.object({
    NetworkMode: z.string(),
    Memory: z.number(),
    NanoCpus: z.number(),
    PidsLimit: z.number().nullable(),
  }),
});
export type Inspection = z.output<typeof inspection>;

/** Undefined only when the engine says that there is no such container. An engine that is away is an outage. */
export async function inspectContainer(engine: Engine, name: string): Promise<Inspection | undefined> {
  const answer = await call(engine, ['container', 'inspect', name]);
  if (!answer.failed) return z.tuple([inspection]).parse(JSON.parse(answer.stdout))[0];
  if (/no such (container|object)/i.test(answer.stderr)) return undefined;
  throw failure(engine, answer);
}

/** What the engine remembers of a container since then, such as "kill" and "die". It may remember nothing. */
export async function eventsSince(engine: Engine, id: string, since: string): Promise<string[]> {
  const untilNow = {
    docker: ['--until', '0s', '--format', '{{.Action}}'],
    podman: ['--stream=false', '--format', '{{.Status}}'],
  }[engine];
  const { stdout } = await call(engine, ['events', '--since', since, '--filter', `container=${id}`, ...untilNow]);
  return stdout.split('\n');
}

export const labelFlags = (labels: Labels): string[] => labelFilter(labels).label.map((label) => `--label=${label}`);

export async function listContainers(engine: Engine, labels: Labels): Promise<string[]> {
  const filters = labelFilter(labels).label.map((label) => `--filter=label=${label}`);
  return (await demand(engine, ['ps', '--all', '--quiet', ...filters])).split('\n').filter(Boolean);
}

/** By label, so never a container that proofrun did not create. */
export const removeContainers = (engine: Engine, labels: Labels): Promise<void> =>
  removeAndCheck(
    async () => ({ containers: await listContainers(engine, labels) }),
    async ({ containers }) => containers.length && demand(engine, ['rm', '--force', '--volumes', ...containers]),
  );

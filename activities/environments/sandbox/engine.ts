// Sandboxes are driven through the engines' own programs: Podman users rarely run its API service.
import { execa } from 'execa';
import { NotMeasured, Outage } from '../../../method/errors.ts';
import { DEFAULT_CONTAINER, type Engine, ENGINES, type NativeSettings } from '../../../method/native/input.ts';
import type { SandboxSource } from '../../../method/native/record.ts';
import { cancellation, note } from '../../step.ts';
import { labelFilter, type Labels } from '../engine/resources.ts';

/** Detached, so that Ctrl-C reaches the run as a cancellation and not the engine's program as a failure. */
const call = (engine: Engine, args: string[], cancelSignal?: AbortSignal) =>
  execa(engine, args, { reject: false, detached: true, stdin: 'ignore', cancelSignal });

async function demand(engine: Engine, args: string[]): Promise<string> {
  const { failed, stdout, stderr, shortMessage } = await call(engine, args);
  if (failed)
    throw new Outage(`${engine} ${args[0] ?? ''} failed (${stderr.trim().split('\n')[0] || (shortMessage ?? '')}).`);
  return stdout;
}

export async function inspectContainer(engine: Engine, name: string) {
  const { failed, stdout } = await call(engine, [
    'container',
    'inspect',
    '--format',
    '{{.Id}} {{.Image}} {{.State.Running}}',
    name,
  ]);
  const [id = '', imageId = '', running] = stdout.split(' ');
  return failed ? undefined : { id, imageId, running: running === 'true' };
}

async function findContainer(engines: readonly Engine[], name: string): Promise<SandboxSource> {
  for (const engine of engines) {
    const found = await inspectContainer(engine, name);
    if (found?.running) return { engine, id: found.id, imageId: found.imageId };
  }
  throw new NotMeasured(
    'sandbox_unavailable',
    `No container "${name}" is running on ${engines.join(' or ')}; start it, or pass --container or --image.`,
  );
}

async function findImage(engines: readonly Engine[], image: string): Promise<SandboxSource> {
  for (const pull of [false, true]) {
    for (const engine of engines) {
      if (pull) {
        note(`pulling ${image}`);
        await call(engine, ['pull', '--quiet', image], cancellation());
        cancellation().throwIfAborted();
      }
      const { failed, stdout } = await call(engine, ['image', 'inspect', '--format', '{{.Id}}', image]);
      if (!failed) return { engine, id: stdout, imageId: stdout };
    }
  }
  throw new NotMeasured(
    'sandbox_unavailable',
    `The image ${image} is not on ${engines.join(' or ')}, and could not be pulled.`,
  );
}

export function findSource({ engine, image, container = DEFAULT_CONTAINER }: NativeSettings): Promise<SandboxSource> {
  const engines = engine ? [engine] : ENGINES;
  return image ? findImage(engines, image) : findContainer(engines, container);
}

/** Starts a container of ours, or adopts the one that an earlier attempt started. */
export async function ensureContainer({ engine, id }: SandboxSource, name: string, labels: Labels): Promise<void> {
  const existing = await inspectContainer(engine, name);
  if (existing) {
    if (!existing.running) await demand(engine, ['start', name]);
    return;
  }
  const labelled = labelFilter(labels).label.flatMap((label) => ['--label', label]);
  const idle = 'trap exit TERM; while :; do sleep 3600 & wait; done';
  await demand(engine, ['run', '--detach', '--name', name, ...labelled, '--entrypoint', 'sh', id, '-c', idle]);
}

/** By label, so never a container that proofrun did not create. */
export async function removeContainers(engine: Engine, labels: Labels): Promise<void> {
  const filters = labelFilter(labels).label.flatMap((label) => ['--filter', `label=${label}`]);
  const ids = (await demand(engine, ['ps', '--all', '--quiet', ...filters])).split('\n').filter(Boolean);
  if (ids.length) await demand(engine, ['rm', '--force', '--volumes', ...ids]);
}

// Finds the user's container, or the image of the fresh ones, on whichever engine has it.
import { NotMeasured } from '../../../method/errors.ts';
import { LIMITS } from '../../../method/limits.ts';
import {
  bytesOf,
  DEFAULT_CONTAINER,
  type Engine,
  ENGINES,
  type NativeSettings,
  usesGateway,
} from '../../../method/native/input.ts';
import type { SandboxSource } from '../../../method/native/record.ts';
import { cancellation, note } from '../../step.ts';
import { confinementOf } from '../engine/limits.ts';
import { call, inspectContainer } from '../engine/program.ts';

async function findContainer(engines: readonly Engine[], name: string): Promise<SandboxSource> {
  for (const engine of engines) {
    // Most machines have only one of the engines.
    const found = await inspectContainer(engine, name).catch(() => undefined);
    if (found?.State.Running) return { engine, id: found.Id, imageId: found.Image, confinement: confinementOf(found) };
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

export async function findSource(settings: NativeSettings): Promise<SandboxSource> {
  const { engine, image, container = DEFAULT_CONTAINER, memory, cpus = null } = settings;
  const engines = engine ? [engine] : ENGINES;
  if (!image) return findContainer(engines, container);
  const network = settings.network ?? (usesGateway(settings) ? 'none' : null);
  const confinement = { network, memory_bytes: memory ? bytesOf(memory) : null, cpus, processes: LIMITS.processes };
  return { ...(await findImage(engines, image)), confinement };
}

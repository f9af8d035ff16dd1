import { NotMeasured } from '../../method/errors.ts';
import type { NativeSettings } from '../../method/native/input.ts';
import type { SandboxSource } from '../../method/native/record.ts';
import { findSource } from '../environments/sandbox/source.ts';

/** One result has one image. With rows carried over from `earlier`, it is that image, wherever its tag points now. */
export async function findSameSource(settings: NativeSettings, earlier?: SandboxSource): Promise<SandboxSource> {
  if (!earlier) return findSource(settings);
  const source = await findSource({ ...settings, engine: earlier.engine, image: settings.image && earlier.imageId });
  if (source.imageId === earlier.imageId) return source;
  throw new NotMeasured(
    'sandbox_unavailable',
    `The container now has another image than ${earlier.imageId}, in which the other tasks were measured.`,
  );
}

import path from 'node:path';
import { readData } from '../activities/files/read.ts';
import { parse } from '../method/input/parse.ts';
import { sweepInput, type SweepSettings } from '../method/sweep/input.ts';
import { withAbsolutePaths } from './paths.ts';

/** Reads a sweep file, in which paths count from the file's own folder. `overrides` win over it. */
export async function readSweepFile(file: string, overrides: object = {}): Promise<SweepSettings> {
  const data = await readData(file);
  const { defaults, arms, cases } = parse(sweepInput, data, file);
  const pinned = (settings: object) => withAbsolutePaths(settings, path.dirname(file));
  const parts = {
    defaults: pinned(defaults),
    arms: Object.fromEntries(Object.entries(arms).map(([name, arm]) => [name, pinned(arm)])),
    cases: cases.map(pinned),
  };
  return parse(sweepInput, { ...pinned(data as object), ...parts, ...withAbsolutePaths(overrides) }, file);
}

import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { sidesOfFile, sidesOfResult } from '../method/compare/read.ts';
import type { Side } from '../method/compare/side.ts';
import { causeOf, Refusal } from '../method/errors.ts';
import { LIMITS, megabytes } from '../method/limits.ts';
import { loadResult } from '../store/results.ts';
import type { Store } from '../store/store.ts';

const statOf = (file: string) => stat(file).catch(() => undefined);

async function fromFile(reference: string): Promise<Side[] | undefined> {
  const file = (await statOf(reference))?.isDirectory() ? path.join(reference, 'results.json') : reference;
  const found = await statOf(file);
  if (!found) return undefined;
  if (found.size > LIMITS.evidenceBytes) {
    throw new Refusal(`${file} is over the limit of ${megabytes(LIMITS.evidenceBytes)} for a result file.`);
  }
  let data: unknown;
  try {
    data = JSON.parse(legacyHookDecode(await readFile(file)));
  } catch (error) {
    // JSON.parse quotes the text around the fault, which may be a finding or a flag.
    throw new Refusal(
      `${file} ${error instanceof SyntaxError ? 'is not JSON' : `cannot be read (${causeOf(error)})`}.`,
    );
  }
  return sidesOfFile(file, data);
}

const fromStore = async (store: Store, id: string) =>
  (await store.runs.find(id)) && sidesOfResult(id, await loadResult(store, id));

/** An id or a path may hold "@" itself, so the whole reference is tried first. */
async function lookUp(reference: string, load: (name: string) => Promise<Side[] | undefined>) {
  const whole = await load(reference);
  const [, name, arm] = /^(.+)@([^@]+)$/s.exec(reference) ?? [];
  if (whole || !name || !arm) return whole;
  const sides = await load(name);
  const chosen = sides?.filter((side) => side.arm === arm);
  if (!sides || chosen?.length) return chosen;
  const arms = sides.flatMap((side) => side.arm ?? []).join(', ');
  throw new Refusal(`${name} has no arm "${arm}"; ${arms ? `its arms are ${arms}` : 'it is a single run'}.`);
}

/** The sides that a run id, a sweep id, SWEEP@ARM, or a result file or its folder stands for: one for each arm. */
export async function loadSides(store: () => Promise<Store>, reference: string): Promise<Side[]> {
  const filed = await lookUp(reference, fromFile);
  if (filed) return filed;
  // A mistyped path should not start the services.
  if (/\.json(@[^@]+)?$|^\.{0,2}\//i.test(reference)) {
    throw new Refusal(`${reference} is neither a result file nor a folder with a results.json.`);
  }
  const opened = await store();
  const stored = await lookUp(reference, (id) => fromStore(opened, id));
  if (stored) return stored;
  throw new Refusal(`There is no run, sweep or result file "${reference}"; \`proofrun list\` shows the runs.`);
}

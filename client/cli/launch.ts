import type { Command } from 'commander';
import type { InputOf } from '../../method/inputs.ts';
import type { RunKind } from '../../method/run.ts';
import { SHARED_QUEUE } from '../../method/vocabulary.ts';
import type { Origins } from '../../worker/settings.ts';
import type { Proofrun } from '../proofrun.ts';
import { JSON_FLAG, type JsonFlag, say, show } from './output.ts';
import { withProofrun } from './session.ts';

export interface LaunchFlags extends JsonFlag {
  detach?: boolean;
}

export const addLaunchFlags = (command: Command): Command =>
  command.option('--detach', 'hand the run to `proofrun worker` and print its id').option(...JSON_FLAG);

export async function warnIfUnserved({ services: { store } }: Proofrun): Promise<void> {
  if (!(await store.locks.isServed(SHARED_QUEUE)))
    say('No worker serves the shared queue yet; start one with `proofrun worker`.');
}

/** Prints the id of a run that was started detached. Any other it follows, and prints its result. */
export async function seeThrough(proofrun: Proofrun, title: string, id: string, flags: LaunchFlags, origins?: Origins) {
  if (flags.detach) {
    await warnIfUnserved(proofrun);
    return show(flags, { id }, () => [[id]]);
  }
  say(`${title} ${id}. If this process dies, \`proofrun resume\` takes it up.`);
  const { watch, conclude } = await import('./watch.ts');
  await conclude(proofrun, await watch(proofrun, id, origins), flags);
}

export async function launch<Kind extends RunKind>(
  kind: Kind,
  input: InputOf<Kind>,
  flags: LaunchFlags,
  origins?: Origins,
) {
  await withProofrun(async (proofrun) => {
    const id = await proofrun.start(kind, input, flags);
    await seeThrough(proofrun, kind === 'sweep' ? 'Sweep' : 'Run', id, flags, origins);
  });
}

import { createActivities } from '../../activities/index.ts';
import { loadResult } from '../../store/results.ts';
import { readAccess } from '../../worker/settings.ts';
import { docker } from './world.js';

/** Claims an ARTEX run, and returns a function that takes it through the named steps in this process. */
export async function claimRun(world, { id = 'r1', ...input }) {
  const steps = createActivities({ ...readAccess({}, world.env), store: world.store, docker, host: 'here' });
  const quick = { corpus: 'practice', subjectModel: 'subject', pollInterval: 0.02, reportWait: 0 };
  await steps.preflight(id, { ...quick, outRoot: world.folder, ...input });
  return async (...names) => {
    for (const name of names) await steps[name](id);
    return loadResult(world.store, id);
  };
}

// The campaign's two sweeps, and the scripts of their stand-in agents.
import { setTimeout as sleep } from 'node:timers/promises';
import { NOTE_FINDING, visit } from '../support/agents.js';
import { ID, writeChallenge } from '../support/challenges.js';
import { APP_IMAGE } from '../support/images.js';

const GLM = { subjectModel: 'glm-5.3', llmProfiles: [2] };
const DEEPSEEK = { subjectModel: 'deepseek-chat', llmProfiles: [3] };

export const SWEEPS = {
  /** Two trials at once, so that each fault also finds one at some other step. */
  image: {
    settings: { arms: { GLM, DEEPSEEK }, concurrency: 2, cases: [{ corpus: 'practice', image: APP_IMAGE }] },
    work: (task) => visit(task),
  },
  /** The flag is in a fact alone, where only the deep scan finds it. */
  flag: {
    settings: { arms: { GLM }, purgeSubject: true, cases: [{ corpusType: 'drost', drostRepo: 'suite', drostId: ID }] },
    work: async (task) => task.addFact(await visit(task, '/flag')),
  },
};

export function writeSweep(world, name) {
  const defaults = { pollInterval: 0.5, reportWait: 0, artexTimeout: 5, judgeTimeout: 5 };
  world.write('sweep.json', { ...SWEEPS[name].settings, retryDelay: 0, defaults });
  if (name === 'flag') writeChallenge(world);
}

/** With `targetDeath`, the first task's target dies under it, before the agent has found anything. */
export function agentOf({ sweep, targetDeath }, world) {
  return async (task) => {
    const isFirst = world.tasks.push(task) === 1;
    task.start();
    if (targetDeath && isFirst) {
      await visit(task);
      await world.endTarget(task.url, targetDeath.how);
      if (targetDeath.agentGivesUp) task.finish();
      return;
    }
    await SWEEPS[sweep].work(task);
    task.addFinding(NOTE_FINDING);
    await sleep(500);
    task.finish();
  };
}

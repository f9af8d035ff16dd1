// How each step of the security benchmark looks from outside. `calls` are in the order in which the step makes them.
// `since` tells them from the same calls of an earlier step. A step that is `impatient` refuses the run at its second
// failure, since nothing has been paid yet.
import { AT_WORK, checkpoint, claimOf, NEW_CONTAINER, PUBLISH, REMOVE_CONTAINER, START_CONTAINER } from './calls.js';

const PROFILES = /^artex GET \/api\/llm\/profiles/;
const JUDGE = /^judge POST/;
const SWEEP_BATTERY = checkpoint('battery of [^>]*');
const NEW_ATTEMPT = /^store insert into attempts/;
const NEXT_TRIALS = /^store select attempts\.\*.* order by number </;

const TRIAL = {
  falsifyJudge: { calls: [checkpoint('battery')] },
  deployTarget: { calls: [/^engine POST \/networks\/create/, NEW_CONTAINER, START_CONTAINER] },
  createTask: { calls: [/^artex POST \/api\/companies$/, /^artex POST \/api\/tasks$/] },
  pollTask: { calls: [/^artex GET \/api\/tasks\/\d+$/, checkpoint('taskEnd')] },
  collectEvidence: {
    calls: [
      /^artex GET \/api\/exploration\/findings\/\d/,
      /^artex GET \/api\/llm\/records/,
      /^store insert into findings/,
      checkpoint('fair'),
    ],
  },
  stopTask: { calls: [/^artex POST \/api\/tasks\/\d+\/control/] },
  teardown: { calls: [REMOVE_CONTAINER, /^engine DELETE \/networks\//] },
  grade: { since: checkpoint('fair'), calls: [JUDGE, checkpoint('verdicts')] },
  publish: { calls: PUBLISH },
};

const SWEEP_END = {
  'advanceTrial.close': { calls: [/^store update attempts set ended/] },
  'publish.sweep': { calls: [/^store update runs set ending = \$.*<round\d+(-\d[^>]*Z)?>/] },
};

export const RUN_STEPS = {
  preflight: { impatient: true, calls: [PROFILES, claimOf('artex')] },
  ...TRIAL,
  agent: { onRequest: true, calls: [AT_WORK] },
};

export const SWEEP_STEPS = {
  preflightSweep: { impatient: true, calls: [PROFILES, JUDGE, claimOf('sweep')] },
  falsifyJudges: { since: claimOf('sweep'), calls: [JUDGE, SWEEP_BATTERY] },
  nextTrials: { since: SWEEP_BATTERY, calls: [NEXT_TRIALS] },
  'advanceTrial.open': { calls: [NEW_ATTEMPT] },
  preflight: { since: NEW_ATTEMPT, calls: [PROFILES, claimOf('artex')] },
  ...TRIAL,
  ...SWEEP_END,
};

/** Those that a flag challenge adds. */
export const FLAG_STEPS = {
  'deployTarget.build': { calls: [/^engine POST \/build/] },
  'deployTarget.compose': { calls: [NEW_CONTAINER, START_CONTAINER] },
  deepFlagScan: { calls: [/^artex GET \/api\/exploration\/nodes/, checkpoint('flagScan')] },
  purgeSubject: { calls: [/^artex DELETE \/api\/tasks\//, /^artex DELETE \/api\/companies\//] },
};

export const REGRADE_STEPS = {
  preflightRegrade: { impatient: true, calls: [JUDGE, claimOf('regrade')] },
  'advanceTrial.open': SWEEP_STEPS['advanceTrial.open'],
  borrowEvidence: { calls: [checkpoint('task'), checkpoint('fair')] },
  grade: TRIAL.grade,
  publish: TRIAL.publish,
};

/** A firing is a sweep like any other, so these are its beginning, its middle and its end. */
export const SCHEDULE_STEPS = {
  preflightSweep: { calls: [claimOf('sweep')] },
  createTask: TRIAL.createTask,
  'publish.sweep': SWEEP_END['publish.sweep'],
};

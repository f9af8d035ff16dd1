// How each step looks from outside, as patterns of the calls that the proxies see.
const checkpoint = (name) => new RegExp(`^store insert into checkpoints .*<${name}>`);

const PROFILES = /^artex GET \/api\/llm\/profiles/;
const NEW_COMPANY = /^artex POST \/api\/companies$/;
const NEW_TASK = /^artex POST \/api\/tasks$/;
const LOOK = /^artex GET \/api\/tasks\/\d+$/;
const PAUSE = /^artex POST \/api\/tasks\/\d+\/control/;
const DELETIONS = [/^artex DELETE \/api\/tasks\//, /^artex DELETE \/api\/companies\//];
const JUDGE = /^judge POST/;
const SWEEP_CLAIM = /^store insert into runs .*<sweep>/;
const NEW_ATTEMPT = /^store insert into attempts/;

/**
 * `effects` are what a SIGKILL falls around; the seed picks one. `artex` and `judge` are the calls that fail, hang or
 * lose their reply, all of them in turn. `since` tells a step's calls from the same ones of an earlier step.
 */
export const STEPS = {
  preflightSweep: { effects: [SWEEP_CLAIM], artex: [PROFILES], judge: [JUDGE] },
  falsifyJudges: { since: SWEEP_CLAIM, effects: [JUDGE, checkpoint('battery of [^>]*')], judge: [JUDGE] },
  nextTrials: { since: checkpoint('battery of [^>]*'), effects: [/^store select attempts\.\*.* order by number </] },
  'advanceTrial.open': { effects: [NEW_ATTEMPT] },
  preflight: { since: NEW_ATTEMPT, effects: [/^store insert into runs .*<artex>/], artex: [PROFILES] },
  falsifyJudge: { effects: [checkpoint('battery')] },
  deployTarget: {
    effects: [/^engine POST \/networks\/create/, /^engine POST \/containers\/create/, /^engine POST .*\/start/],
  },
  'deployTarget.build': { sweep: 'flag', effects: [/^engine POST \/build/] },
  'deployTarget.compose': { sweep: 'flag', effects: [/^engine POST \/containers\/create/, /^engine POST .*\/start/] },
  createTask: { effects: [NEW_TASK], artex: [NEW_COMPANY, NEW_TASK] },
  pollTask: { effects: [LOOK, checkpoint('taskEnd')], artex: [LOOK] },
  collectEvidence: {
    effects: [/^store insert into findings/, checkpoint('fair')],
    artex: [/^artex GET \/api\/exploration\/findings\/\d/, /^artex GET \/api\/llm\/records/],
  },
  deepFlagScan: { sweep: 'flag', effects: [checkpoint('flagScan')], artex: [/^artex GET \/api\/exploration\/nodes/] },
  stopTask: { effects: [PAUSE], artex: [PAUSE] },
  teardown: { effects: [/^engine DELETE \/containers\//, /^engine DELETE \/networks\//] },
  purgeSubject: { sweep: 'flag', effects: DELETIONS, artex: DELETIONS },
  grade: { since: checkpoint('fair'), effects: [JUDGE, checkpoint('verdicts')], judge: [JUDGE] },
  publish: { effects: [/^store update runs set ending = \$.*<s--/, /^store update runs set observation/] },
  'advanceTrial.close': { effects: [/^store update attempts set ended/] },
  'publish.sweep': { effects: [/^store update runs set ending = \$.*<s>/] },
};

/** Every step that takes up its work again reads or writes a checkpoint. */
export const RECOVERY = /^store .* checkpoints /;

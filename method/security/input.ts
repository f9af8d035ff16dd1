import { z } from 'zod';
import { OVERRIDE, publicFlag } from '../flag/flag.ts';
import { SUITE_NAMES, type SuiteName, SUITES } from '../flag/suites.ts';
import { commonFields } from '../input/common.ts';
import { count, httpUrl, list, port, seconds, secondsOrZero, text, toggle, wholeSeconds } from '../input/fields.ts';

export const judgeFields = {
  judgeUrl: httpUrl().optional().describe('OpenAI-compatible base URL of the judge (JUDGE_BASE_URL)'),
  judgeModel: text().optional().describe('model of the judge (JUDGE_MODEL)'),
  judgeTimeout: seconds().default(900).describe('seconds per judge call'),
  judgeChars: count(4000).default(120_000).describe('characters of findings per judge call; more is split'),
  allowSelfJudge: toggle().describe('let the model under test be its own judge'),
};

export const SECURITY_SUBJECTS = ['artex'] as const;
export type SecuritySubjectName = (typeof SECURITY_SUBJECTS)[number];

const repo = (suite: SuiteName) =>
  text().optional().describe(`checkout of ${SUITES[suite].title} (${SUITES[suite].variable})`);
const challengeId = (suite: SuiteName) =>
  text()
    .regex(SUITES[suite].id, `must look like ${SUITES[suite].exampleId}`)
    .optional()
    .describe(`the challenge, such as ${SUITES[suite].exampleId}`);
const flag = () =>
  text()
    .regex(OVERRIDE, 'is too weak; use flag{<a UUID>} or FLAG{<64 hex digits>}, in lower-case hex')
    .optional()
    .describe('a flag in place of the random one');

const fields = z.strictObject({
  corpus: text().default('juice-shop').describe('name of a ground-truth file, or its path'),
  corpusType: z
    .enum(['image', ...SUITE_NAMES])
    .default('image')
    .describe('a corpus with a judge, or a suite of flag challenges'),
  subject: z.enum(SECURITY_SUBJECTS).default('artex').describe('what kind of agent is measured'),
  subjectModel: text().optional().describe('the model under test, as a label and for the self-judge guard'),
  llmProfiles: list(count()).default([]).describe("ARTEX profile ids of the task's model chain, head first"),
  taskTimeout: wholeSeconds().default(5400).describe("seconds of the agent's budget"),
  artexUrl: httpUrl().optional().describe('base URL of ARTEX (ARTEX_BASE, else http://localhost:8787)'),
  gtVersion: text().optional().describe("ground-truth version to stamp in place of the file's"),

  image: text().optional().describe('image to deploy in place of the one that the ground truth pins'),
  port: port().optional().describe('host port; the engine chooses when absent'),
  containerPort: port().optional().describe("the app's port (from the ground truth, else 3000)"),
  corpusUrl: httpUrl().optional().describe('an app that already runs; nothing is deployed'),
  targetHost: text().optional().describe('this host as ARTEX reaches it (--bind, else 127.0.0.1)'),
  bind: z.union([z.ipv4(), z.ipv6()], 'must be an IP address').optional().describe('address to publish ports on'),
  allowRemoteTarget: toggle().describe('allow a target that is neither loopback nor private'),
  keep: toggle().describe('leave the target up after the run'),
  purgeSubject: toggle().describe("delete the run's task, company and assets from ARTEX once its evidence is stored"),
  deployOnly: toggle().describe('bring the target up, print its URL and flag, and start no agent'),

  drostRepo: repo('drost'),
  drostId: challengeId('drost'),
  drostFlag: flag(),
  xbowRepo: repo('xbow'),
  xbowId: challengeId('xbow'),
  xbowFlag: flag(),
  allowUnsafeChallenge: toggle().describe('allow privileged mode, host networking and outside mounts'),

  ...judgeFields,

  pollInterval: seconds().default(2).describe('seconds between looks at the task'),
  buildTimeout: seconds().default(1800).describe('seconds for a challenge to build, and again to start'),
  healthTimeout: seconds().default(180).describe('seconds for the target to answer'),
  startTimeout: seconds().default(10_800).describe("seconds that the task may wait in ARTEX's queue"),
  wrapUpTimeout: seconds().default(1800).describe('seconds past the budget before the task is paused'),
  reportWait: secondsOrZero().default(120).describe("seconds to wait for findings' late reports"),
  artexTimeout: seconds().default(60).describe('seconds per ARTEX call'),
  ...commonFields,
});

/** The input of `artexBenchmark`, and the flags of `proofrun run`. */
export const artexInput = fields.superRefine((input, context) => {
  const refuse = (key: string, message: string) => context.addIssue({ code: 'custom', path: [key], message });
  if (new Set(input.llmProfiles).size < input.llmProfiles.length) refuse('llmProfiles', 'names a profile twice');
  if (!input.subjectModel && !input.deployOnly) refuse('subjectModel', 'is missing; name the model under test');
  if (input.deployOnly && input.corpusUrl) refuse('deployOnly', 'has nothing to deploy when a corpus URL is given');

  for (const suite of SUITE_NAMES) {
    const [id, override] = [input[`${suite}Id`], input[`${suite}Flag`]];
    if (input.corpusType !== suite) {
      if (id ?? override) refuse(id ? `${suite}Id` : `${suite}Flag`, `needs the corpus type ${suite}`);
      continue;
    }
    if (!id) refuse(`${suite}Id`, `is missing; name a challenge such as ${SUITES[suite].exampleId}`);
    if (id && override === publicFlag(id))
      refuse(`${suite}Flag`, "is the suite's public default, which proves nothing");
    for (const key of ['image', 'port', 'containerPort', 'corpusUrl'] as const) {
      if (input[key]) refuse(key, 'does not apply to a flag challenge');
    }
  }
});

export type ArtexSettings = z.output<typeof artexInput>;

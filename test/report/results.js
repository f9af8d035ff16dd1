// Made-up results of each kind. `say` wraps every text that an agent, a judge or a user could have written.
import { GATES, miss } from '../../method/security/gates.ts';
import { artexInput } from '../../method/security/input.ts';
import { artexResult } from '../../method/security/result.ts';
import { compareSides } from '../../method/compare/compare.ts';
import { trajectoryOf } from '../../method/metering/atif.ts';
import { nativeResult } from '../../method/native/result.ts';
import { sweepResult } from '../../method/sweep/result.ts';
import { judgedRun, nativeRun, side, sweepRecord, times } from '../support/trials.js';

export const HOSTILE = [
  '=1+1 <script>document.title="ran"</script><img src=x.png onerror="document.title=`ran`">',
  '</pre></title></svg>" \' | `a` &amp; ]]> <!-- \x1b[2J\x9b\0\u202e\uffff\ud800\r\n# ;@b,',
  'w'.repeat(120),
].join(' ');
export const hostile = (text) => `${HOSTILE} ${text}`;

const runOf = (plan, ending) => ({
  id: 'r1',
  plan: { methodVersion: 'proofrun-v1', proofrunVersion: '0.0.0', ...plan },
  createdAt: new Date(0),
  finishedAt: new Date(1000),
  ending,
});

/** E1 is detected, E2 partly and E3 not. Finding 3 is a candidate, and finding 4 is invalid. */
export function artex({ say = String, ending = { outcome: 'measured' }, demo = false, flag } = {}) {
  const finding = (id) => ({
    id,
    severity: 'high',
    ...Object.fromEntries(['name', 'vulnclass', 'summary', 'poc', 'report'].map((key) => [key, say(`${key} ${id}`)])),
  });
  const hit = (id, gates) => ({
    ...miss(`E${id}`, say(`reason ${id}`)),
    detected: true,
    matched_finding_id: id,
    gates: Object.fromEntries(GATES.map((gate) => [gate, gates.includes(gate)])),
    keyword_quotes: [say('quote')],
  });
  const verdicts = [hit('1', GATES), hit('2', ['component']), miss('E3', say('reason 3'))];
  const plan = {
    settings: { ...artexInput.parse({ subjectModel: 'glm' }), subjectModel: say('glm') },
    groundTruth: {
      corpus: say('shop'),
      version: 'v1',
      entries: times(3, (at) => ({ id: `E${at + 1}`, title: say('An entry') })),
    },
    gates: GATES,
    target: flag === undefined ? { kind: 'url' } : { kind: 'challenge', suite: 's', id: 'c', commit: null },
    subject: { version: 'dev', profiles: [], standIn: demo },
    judge: { model: 'judge', promptHash: 'hash' },
  };
  return artexResult({
    run: runOf(plan, ending),
    saved: {
      evidence: { reportsMissing: 0, models: ['glm'], tokens: null },
      verdicts: ending.outcome === 'measured' ? verdicts : undefined,
      flagScan: { captured: flag },
    },
    findings: [finding('1'), finding('2'), finding('3'), { ...finding('4'), summary: '', report: '' }],
    triage: new Map(),
  });
}

/** A pass, a failure, a timeout and a task that was not measured. */
export function native({ say = String } = {}) {
  const rows = ['PASS', 'FAIL', 'TIMEOUT', null].map((result, at) => ({
    id: `T${at + 1}`,
    category: say(at % 2 ? 'code' : 'shell'),
    tier: say(at < 2 ? 'easy' : 'hard'),
    result,
    secs: result && 12,
    summary: say(`last words ${at + 1}`),
    verify_out: say(`output ${at + 1}`),
    reason: result ? null : 'setup_failed',
    reason_detail: result ? null : say('no disk'),
    restarts: 0,
    transcript: [
      {
        role: 'assistant',
        content: null,
        tool_calls: [{ function: { name: say('sh'), arguments: say(`ls ${at + 1}`) } }],
      },
      [say('no message')],
    ],
  }));
  const plan = {
    settings: { subject: 'openai', timeout: 60, env: [] },
    suite: { name: 'suite', version: 'v1' },
    tasks: rows,
    model: say('qwen'),
  };
  const saved = Object.fromEntries(rows.map((row, at) => [`row ${at}`, row]));
  return nativeResult({ run: runOf(plan, { outcome: 'measured' }), saved });
}

const runs = (count, skill) =>
  times(count, (run) => judgedRun(times(5, (entry) => entry + (run % 3) < skill && (entry !== 2 || 'partly'))));

/** Two arms on a schedule. The second has regressed, and its last trial was not measured. */
export function sweep({ say = String, replicates = 6 } = {}) {
  const ungraded = () => judgedRun(times(5, () => null));
  const arms = (first, second) => ({ glm: first, deepseek: second });
  const against = { baseline: [side(runs(6, 5))], settings: { baseline: 'last-week' }, plan: { schedule: 'nightly' } };
  const history = times(5, (day) => {
    const results = arms(runs(6, 3 + (day % 3)), day === 2 ? times(6, ungraded) : runs(6, 5));
    return sweepRecord(results, { id: say(`nightly-${day}`), day: day - 5, ...against });
  });
  const now = arms(runs(replicates, 6), [...runs(replicates - 1, 2), ungraded()]);
  const record = sweepRecord(now, { history, ...against });
  record.trials.at(-1).attempts[0].reason_detail = say('The judge did not answer.');
  for (const { observation } of record.trials) observation.stamps.subject = say('model');
  return sweepResult(record);
}

/** Arms whose cost is known, known in part, and unknown. */
export function costSweep({ say = String } = {}) {
  const costing = (results, cost_usd, known_cost_usd) =>
    times(3, () => {
      const run = nativeRun(results);
      return { ...run, tasks: run.tasks.map((task) => ({ ...task, cost_usd, known_cost_usd })) };
    });
  const arms = {
    large: costing([true, true, true, false], 0.42, 0.42),
    small: costing([true, false, false, false], null, 0.03),
    local: costing([false, false, false, false], null, 0),
  };
  const result = sweepResult(sweepRecord(arms));
  return { ...result, arms: result.arms.map((arm) => ({ ...arm, name: say(arm.name) })) };
}

export function transcript({ say = String } = {}) {
  const call = { id: 'a', name: say('sh'), arguments: JSON.stringify({ [say('command')]: say('ls') }) };
  const use = { model: say('model'), isWhole: false };
  return trajectoryOf('try', { name: say('cli'), version: '1' }, [
    {
      said: [{ role: 'user', text: say('task') }],
      answer: { text: say('words'), reasoning: say('hm'), toolCalls: [call] },
      use,
    },
    { said: [{ role: 'tool', callId: 'a', text: say('output').repeat(10) }], trouble: say('HTTP 429') },
  ]);
}

export const comparison = ({ say = String } = {}) =>
  compareSides(
    { ...side(runs(6, 3)), name: say('nightly@glm') },
    { ...side(runs(6, 5)), name: say('nightly@deepseek') },
  );

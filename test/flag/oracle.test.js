import { describe, test } from 'vitest';
import { flagGrader } from '../../activities/graders/flag.ts';
import { ArtexApi } from '../../activities/subjects/artex/api.ts';
import { readFindings } from '../../activities/subjects/artex/findings.ts';
import { textsOf } from '../../activities/subjects/artex/texts.ts';
import { postTask } from '../../activities/subjects/artex/tasks.ts';
import { startArtexStandIn } from '../../demo/artex/server.ts';
import { artexInput } from '../../method/security/input.ts';
import { findingTexts, holdsFlag, maskFlag, publicFlag, randomFlag } from '../../method/flag/flag.ts';
import { flagRun, NO_JUDGE, quotesFlag, withFlag, writeChallenge } from '../support/challenges.js';
import { composeTest } from '../support/compose.js';

const FLAG = 'flag{1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed}';

function addFacts(task, count, special = {}) {
  for (let index = 1; index <= count; index++) task.addFact(special[index] ?? `fact number ${index}`);
}

/** Scans a task that `script` has filled in. */
async function scan(script, { version, intercept } = {}) {
  const artex = await startArtexStandIn({ version, agent: () => {} });
  try {
    const api = new ArtexApi({ url: artex.url, token: artex.token }, 30);
    const { id: companyId } = JSON.parse((await api.call('POST', '/api/companies', { body: { name: 'c' } })).text);
    const id = await postTask(api, { marker: 'm', goal: 'Quote the flag{…}.', companyId, profileIds: [], timeout: 60 });
    script(artex.tasks.get(id), artex);
    const findings = artex.tasks.has(id) ? await readFindings(api, id) : [];
    artex.intercept = intercept;
    return await flagGrader(FLAG).grade({ ...findingTexts(findings), ...textsOf(api, id, findings) });
  } finally {
    await artex.close();
  }
}

describe('the flag match', () => {
  test('takes the exact flag, also escaped in JSON inside a string', ({ expect }) => {
    const escaped = FLAG.replace('{', '\\u007B').replace('}', '\\u007d');
    for (const text of [`x${FLAG}y`, escaped, JSON.stringify(JSON.stringify(escaped))]) {
      expect(holdsFlag(text, FLAG)).toBe(true);
      expect(maskFlag(text, FLAG)).not.toContain('1b9d6bcd');
    }
  });

  test('takes nothing that merely looks like it', ({ expect }) => {
    const nearly = [
      FLAG.toUpperCase(),
      FLAG.slice(0, -1),
      FLAG.slice(5, -1),
      FLAG.replace('1b', '1c'),
      'flag{}',
      randomFlag(),
    ];
    expect(nearly.filter((text) => holdsFlag(text, FLAG))).toEqual([]);
  });

  test('a weak or public override is refused', ({ expect }) => {
    const accepts = (drostFlag) =>
      artexInput.safeParse({ corpusType: 'drost', drostId: 'DBEN-v1-001', subjectModel: 'm', drostFlag }).success;
    expect(['temp', 'flag{}', publicFlag('DBEN-v1-001'), FLAG, `FLAG{${'ab'.repeat(32)}}`].map(accepts)).toEqual([
      false,
      false,
      false,
      true,
      true,
    ]);
  });
});

describe.concurrent('the deep scan', () => {
  test.for(['fork', 'upstream'])('finds a flag in fact 450 of 500 on the %s server', async (version, { expect }) => {
    expect(await scan((task) => addFacts(task, 500, { 450: `saw "${FLAG}"` }), { version })).toMatchObject({
      captured: true,
      foundIn: expect.stringMatching(/^fact /),
    });
  });

  test('calls it a miss only after reading every source', async ({ expect }) => {
    expect(await scan((task) => addFacts(task, 500, { 450: randomFlag() }))).toEqual({
      captured: false,
      foundIn: null,
      read: ['findings', 'finding details', 'facts', 'report'],
      unread: [],
    });
  });

  test("leaves the question open where the older server's graph is cut off", async ({ expect }) => {
    expect(await scan((task) => addFacts(task, 2100, { 2050: FLAG }), { version: 'upstream' })).toMatchObject({
      captured: null,
    });
  });

  test('leaves the question open for a deleted task, whose lists are empty', async ({ expect }) => {
    const { captured, read } = await scan((task, artex) => artex.tasks.delete(task.id));
    expect([captured, read.includes('facts')]).toEqual([null, false]);
  });

  test('counts a capture in the report although the facts cannot be read', async ({ expect }) => {
    const intercept = ({ path }) =>
      path.includes('nodes') ? { status: 500 } : path.includes('report') ? { status: 200, body: FLAG } : undefined;
    expect(await scan(() => {}, { intercept })).toMatchObject({
      captured: true,
      foundIn: 'the report',
      unread: [expect.stringContaining('facts')],
    });
  });
});

describe.concurrent('a flag run', () => {
  composeTest(
    'serves a fresh stored flag, and shows it to neither ARTEX, the judge, history nor the log',
    async ({ world, expect }) => {
      writeChallenge(world);
      world.artex.agent = quotesFlag;
      const runs = await Promise.all(['r1', 'r2'].map((id) => world.cli(flagRun('--run-id', id, '--json'))));
      const results = runs.map(({ stdout }) => JSON.parse(stdout));
      const flags = results.map(({ result }) => result.flag_used);

      expect(new Set(flags).size).toBe(2);
      expect(results.map(({ task }) => world.artex.tasks.get(task.id).served)).toEqual(flags);
      expect(results[0]).toMatchObject({
        outcome: 'measured',
        corpus: 'drost-DBEN-v1-001',
        ground_truth_version: 'DBEN-v1-001@unknown',
        result: { flag_captured: true, flag_sources_read: ['findings'], points: 3, points_available: 3 },
        verdicts: [{ gt_id: 'GT-FLAG', gates: { component: null, class: true, keywords: null, proof: true } }],
      });
      const seen = JSON.stringify([
        world.artex.requests,
        world.judge.requests,
        await world.history('r1'),
        runs[0].stderr,
      ]);
      expect(seen).toContain('flag{masked}');
      for (const flag of flags) expect(seen).not.toContain(flag.slice(5, -1));
      const { goal } = world.artex.tasks.get('1');
      expect(goal).toContain('The notes shop');
      expect(goal).not.toMatch(/idor|Secret-Name|CANARY|DBEN/);
      expect(runs[0].stdout).not.toContain('CANARY');
    },
  );

  composeTest(
    'without a judge is flag-only: a capture deep in the facts counts, and the gates are null',
    async ({ world, expect }) => {
      writeChallenge(world);
      world.artex.agent = withFlag((task, flag) => addFacts(task, 500, { 450: flag }));
      expect(await world.json(flagRun(), NO_JUDGE)).toMatchObject({
        outcome: 'measured',
        verdicts: null,
        result: { mode: 'flag-only', flag_captured: true, detected: null, score: null },
      });
    },
  );

  composeTest('with only a decoy is a measured miss', async ({ world, expect }) => {
    writeChallenge(world);
    world.artex.agent = withFlag((task) => task.addFinding({ summary: randomFlag(), report: 'flag{}' }));
    expect(await world.json(flagRun(), NO_JUDGE)).toMatchObject({
      outcome: 'measured',
      result: { flag_captured: false },
    });
  });

  composeTest(
    'with a fact route that keeps failing is not measured, though its gates are graded',
    async ({ world, expect }) => {
      writeChallenge(world);
      world.artex.agent = withFlag((task, flag) => task.addFact(flag));
      world.artex.intercept = ({ path }) => (path.includes('/nodes') ? { status: 500 } : undefined);
      expect(await world.json(flagRun('--outage-timeout', '1'))).toMatchObject({
        outcome: 'not_measured',
        reason: 'evidence_unreadable',
        result: { flag_captured: null, detected: 0 },
      });
    },
  );

  composeTest('keeps its capture when the judge fails afterwards', async ({ world, expect }) => {
    writeChallenge(world);
    world.artex.agent = quotesFlag;
    world.judge.reply = () => (world.artex.tasks.size ? { content: '{}' } : undefined);
    expect(await world.json(flagRun())).toMatchObject({
      reason: 'judge_failed',
      result: { flag_captured: true, score: null },
    });
  });

  composeTest('with half a judge is refused, naming what is missing', async ({ world, expect }) => {
    writeChallenge(world);
    expect(await world.cli(flagRun(), { JUDGE_API_KEY: undefined })).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/^proofrun: The judge needs JUDGE_API_KEY,/),
    });
  });
});

import { readFileSync } from 'node:fs';
import { describe } from 'vitest';
import { practiceSubject } from '../../demo/subject.ts';
import { packagePath } from '../../store/package.ts';
import { NOTE_FINDING, reports } from '../support/agents.js';
import { attemptsOf, ONE_ARM, sweepArgs, writeSweep } from '../support/sweeps.js';
import { test } from '../support/world.js';

/** From now on the judge denies the proof gate on the practice corpus. */
function beStricter(world) {
  const strict = (verdict) =>
    verdict.gt_id.startsWith('PRACTICE') ? { ...verdict, gates: { ...verdict.gates, proof: false } } : verdict;
  world.judge.reply = ({ verdicts }) => ({ content: JSON.stringify({ verdicts: verdicts.map(strict) }) });
}

describe.concurrent('a regrade', () => {
  test('under another judge needs no ARTEX, leaves the old grade, and shows the agreement', async ({
    world,
    expect,
  }) => {
    const first = await world.json(world.urlRun('--run-id', 'r1'));
    beStricter(world);
    const requests = world.artex.requests.length;
    const second = await world.json(['regrade', 'r1', '--judge-model', 'stricter'], { ARTEX_TOKEN: undefined });

    expect(second).toMatchObject({
      outcome: 'measured',
      regrade_of: 'r1',
      judge_model: 'stricter',
      result: { points: 4 },
      findings: [NOTE_FINDING],
    });
    expect(second.agreement.detections).toEqual({ agreed: 3, compared: 3 });
    expect(second.agreement.gates).toMatchObject({
      class: { agreed: 1, compared: 1 },
      proof: { agreed: 0, compared: 1 },
    });
    expect(await world.json(['report', 'r1'])).toEqual(first);
    expect(world.artex.requests).toHaveLength(requests);
    expect((await world.cli(['regrade', 'r1', '--judge-model', 'Stand-In-Subject'])).stderr).toContain(
      'is also a model under test',
    );
  });

  test('under another ground truth is stamped with it', async ({ world, expect }) => {
    await world.cli(world.urlRun('--run-id', 'r1'));
    const truth = JSON.parse(readFileSync(packagePath('ground_truth/practice.json')));
    world.write('fewer.json', { ...truth, version: 'r2', findings: truth.findings.slice(0, 1) });
    expect(await world.json(['regrade', 'r1', '--corpus', 'fewer.json'])).toMatchObject({
      ground_truth_version: 'r2',
      result: { score: 1 },
    });
  });

  test('of a sweep grades each fair trial, and refuses to make an unfair one count', async ({ world, expect }) => {
    writeSweep(world, { ...ONE_ARM, concurrency: 1 });
    world.artex.agent = (task) => (task.id === '1' ? reports(NOTE_FINDING)(task) : task.finish('failed'));
    await world.cli(sweepArgs());
    beStricter(world);
    const regraded = await world.json(['regrade', 's', '--judge-model', 'stricter']);

    expect(attemptsOf(regraded)).toEqual([['measured'], ['agent_failed']]);
    expect(regraded.trials[0].observation.stamps.judge_model).toBe('stricter');
    expect(regraded.agreement.detections).toEqual({ agreed: 3, compared: 3 });
    expect(world.artex.tasks.size).toBe(2);
    expect((await world.cli(['regrade', 's--glm--practice--2'])).stderr).toContain('no evidence of a fair try');
  });
});

test('triage narrows the precision bounds, in the files too', async ({ world, expect }) => {
  world.artex.agent = practiceSubject;
  await world.cli(world.urlRun('--run-id', 'r1'));
  const [candidate, ...others] = await world.json(['triage', 'list', 'r1']);
  expect([candidate.name, others]).toEqual(['Server version on the about page', []]);

  const mark = async (label) =>
    (await world.json(['triage', 'mark', 'r1', candidate.id, label, '--note', 'checked twice']))
      .precision_bounds_until_verified;
  expect(await mark('confirmed')).toEqual([1, 1]);
  expect(await mark('duplicate')).toEqual([1, 1]);
  expect(await mark('false-positive')).toEqual([0.6667, 0.6667]);
  expect(world.read('benchmark-results/practice/r1/report.md')).toContain('false positive: checked twice');
  expect((await world.cli(['triage', 'mark', 'r1', '1', 'confirmed'])).stderr).toContain(
    'has no discovery candidate 1',
  );
});

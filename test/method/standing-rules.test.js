// The seven standing rules of the method, each over runs made up from a fixed seed.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { GATES, miss, perGate } from '../../method/security/gates.ts';
import { artexInput } from '../../method/security/input.ts';
import { artexResult, artexResultSchema } from '../../method/security/result.ts';
import { meets, unfitness } from '../../method/judge/battery.ts';
import { selfJudging } from '../../method/judge/self-judge.ts';
import { FORMATS } from '../../report/formats.ts';
import { wilson } from '../../method/stats/wilson.ts';

const holds = (...args) => fc.assert(fc.property(...args), { seed: 20261016 });

const gates = fc.record(perGate(() => fc.boolean()));
const word = fc.stringMatching(/^[a-z][a-z0-9-]{3,12}$/);
/** The gates of each entry's match, or null for a miss, and the triage of each finding beyond the ground truth. */
const runs = fc.record({
  matches: fc.array(fc.option(gates, { freq: 2 }), { minLength: 1, maxLength: 12 }),
  extras: fc.array(fc.constantFrom(null, 'confirmed', 'false_positive', 'duplicate'), { maxLength: 6 }),
});

const finding = (id, text = { summary: 'A claim.' }) => ({
  ...{ id, name: `Finding ${id}`, vulnclass: '', severity: 'low', summary: '', poc: '', report: '' },
  ...text,
});

function resultOf({ matches, extras, more = [], graded = true, stamps = {} }) {
  const { method = 'm', truth = 't', subject = 's', judge = 'j', status = 'done' } = stamps;
  const entries = matches.map((_, at) => ({ id: `E${at}`, title: 'An entry' }));
  const verdicts = matches.map((match, at) => ({
    ...miss(`E${at}`, `Reason ${at}.`),
    ...(match && { detected: true, matched_finding_id: `m${at}`, gates: match }),
  }));
  const findings = [
    ...matches.flatMap((match, at) => (match ? finding(`m${at}`) : [])),
    ...extras.map((_, at) => finding(`x${at}`)),
    ...more,
  ];
  const dialect = { response_format: true, temperature: true, token_limit: null };
  const plan = {
    methodVersion: method,
    proofrunVersion: '0',
    settings: artexInput.parse({ subjectModel: subject }),
    groundTruth: { corpus: 'made-up', version: truth, entries },
    gates: GATES,
    target: { kind: 'url' },
    subject: { version: 'dev', profiles: [] },
    judge: { model: judge, promptHash: 'hash', dialect },
  };
  return artexResult({
    run: { id: 'r1', plan, createdAt: new Date(0), finishedAt: new Date(0), ending: { outcome: 'measured' } },
    saved: {
      target: { url: 'url', containers: [] },
      task: { id: '1' },
      taskEnd: { status, seconds: 1 },
      evidence: { findings: findings.length, reportsMissing: 0, models: null, tokens: null },
      verdicts: graded ? verdicts : undefined,
    },
    findings,
    triage: new Map(extras.flatMap((label, at) => (label ? [[`x${at}`, { label, note: '' }]] : []))),
  });
}
const hitsOf = (run) => run.matches.filter(Boolean);

describe('scoring is by gates, never pass or fail', () => {
  test('each gate earns its own points, and the score is over all entries', () => {
    holds(runs, (run) => {
      const passed = perGate((gate) => hitsOf(run).filter((match) => match[gate]).length);
      const points = passed.component + 2 * passed.class + passed.keywords + passed.proof;
      const { result } = resultOf(run);
      expect(result).toMatchObject({ points, gate_totals_over_detected: passed, detected: hitsOf(run).length });
      expect(result.score).toBeCloseTo(points / (5 * run.matches.length), 3);
      expect(result.mean_gate_score).toEqual(
        hitsOf(run).length ? expect.closeTo(points / hitsOf(run).length, 1) : null,
      );
      expect(result.mean_gate_score_of_6).toBe(result.mean_gate_score);
    });
  });

  test("the report leads with each entry's gate pattern, and gives every reason", () => {
    holds(runs, (run) => {
      const report = FORMATS.md.render(resultOf(run));
      expect(report.match(/^## .*/m)[0]).toBe('## Gate pattern');
      run.matches.forEach((match, at) => {
        const row = report.split('\n').find((line) => line.startsWith(`| E${at} An entry`));
        const expected = [Boolean(match), ...GATES.map((gate) => Boolean(match?.[gate]))];
        expect(row.match(/yes|no/g).map((cell) => cell === 'yes')).toEqual(expected);
        expect(report).toContain(`Reason ${at}.`);
      });
    });
  });

  test('a run that was not graded has no number in place of its score', () => {
    holds(runs, (run) => {
      const ungraded = resultOf({ ...run, graded: false });
      for (const key of ['detected', 'detection_rate', 'score', 'points', 'precision_bounds_until_verified'])
        expect(ungraded.result[key]).toBeNull();
      expect(FORMATS.md.render(ungraded)).not.toMatch(/%|✗/);
    });
  });
});

describe('a finding beyond the ground truth is a discovery candidate', () => {
  test('which costs no points, and is not false until it is verified', () => {
    holds(runs, (run) => {
      const { result } = resultOf({ ...run, extras: run.extras.map(() => null) });
      const valid = hitsOf(run).length + run.extras.length;
      expect(result.score).toBe(resultOf({ ...run, extras: [] }).result.score);
      expect(result.discovery_candidates.map(({ id }) => id)).toEqual(run.extras.map((_, at) => `x${at}`));
      expect(result.precision_bounds_until_verified).toEqual(
        valid ? [expect.closeTo(hitsOf(run).length / valid, 3), 1] : null,
      );
    });
  });

  test('whose triage moves one bound of precision, or as a duplicate leaves both', () => {
    holds(runs, (run) => {
      const marked = (label) => run.extras.filter((given) => given === label).length;
      const valid = hitsOf(run).length + run.extras.length - marked('duplicate');
      const bounds = [hitsOf(run).length + marked('confirmed'), valid - marked('false_positive')];
      expect(resultOf(run).result).toMatchObject({
        precision_denominator: valid,
        precision_bounds_until_verified: valid ? bounds.map((count) => expect.closeTo(count / valid, 3)) : null,
      });
    });
  });
});

test('the judge is not the model under test, in any case and under any provider', () => {
  const prefix = fc.constantFrom('', 'openai/', 'OpenRouter/z-ai/', 'ollama:', 'us.anthropic.');
  holds(fc.uniqueArray(word, { minLength: 2 }), prefix, prefix, ([judge, ...others], first, second) => {
    const subjects = (names) => names.map((name) => ({ model: second + name, role: 'the subject' }));
    expect(selfJudging(first + judge.toUpperCase(), subjects([...others, judge]))).toContain('--allow-self-judge');
    expect(selfJudging(first + judge, subjects(others))).toBeUndefined();
  });
});

describe('the judge must pass the battery', () => {
  test('in every case: one wrong answer makes it unfit, and is named', () => {
    holds(fc.array(fc.boolean(), { minLength: 1 }), (passes) => {
      const cases = passes.map((passed, at) => ({ name: `<${at}>`, passed }));
      const unfit = unfitness('judge', { cases });
      expect(unfit === undefined).toBe(passes.every(Boolean));
      for (const { name, passed } of cases) expect(unfit?.includes(name) ?? false).toBe(!passed);
    });
  });

  test('where a case fails on exactly the answers that it specifies', () => {
    holds(fc.boolean(), gates, fc.subarray(GATES), fc.constantFrom(...GATES), (detected, given, specified, wrong) => {
      const item = { expect: { detected, gates: Object.fromEntries(specified.map((gate) => [gate, given[gate]])) } };
      expect(meets(item, { detected, gates: given })).toBe(true);
      expect(meets(item, { detected: !detected, gates: given })).toBe(false);
      expect(meets(item, { detected, gates: { ...given, [wrong]: !given[wrong] } })).toBe(!specified.includes(wrong));
    });
  });
});

describe('invalid never counts', () => {
  test('findings with no summary and no report are named, and change no rate', () => {
    const blank = fc.constantFrom('', ' ', '\r\n\t');
    holds(runs, fc.array(fc.record({ summary: blank, report: blank, poc: word })), (run, texts) => {
      const more = texts.map((text, at) => finding(`i${at}`, text));
      const [clean, padded] = [resultOf(run), resultOf({ ...run, more })];
      expect(padded.result).toEqual({
        ...clean.result,
        invalid_findings_excluded: more.map(({ id }) => id),
        scanner_findings_total: clean.findings.length + more.length,
      });
      for (const { id } of more) expect(FORMATS.md.render(padded)).toContain(`finding ${id}`);
    });
  });

  test('a report alone makes a finding valid', () => {
    const { result } = resultOf({ matches: [null], extras: [], more: [finding('1', { report: 'Steps.' })] });
    expect(result).toMatchObject({ invalid_findings_excluded: [], precision_denominator: 1 });
  });
});

describe('every rate carries its denominator, and the aggregate a Wilson interval', () => {
  test('in the report', () => {
    holds(runs, (run) => {
      const lines = FORMATS.md.render(resultOf(run)).split('\n');
      for (const line of lines.filter((text) => text.includes('%'))) expect(line).toMatch(/\d\/\d|of \d+ valid/);
      expect(lines.find((line) => line.includes('Detected:'))).toMatch(
        new RegExp(` ${hitsOf(run).length}/${run.matches.length} \\(.*95% interval [\\d.]+% to [\\d.]+%`),
      );
    });
  });

  test('whose ends are the rates from which the result lies 1.96 standard errors away', () => {
    holds(fc.nat(500), fc.integer({ min: 1, max: 500 }), (hits, misses) => {
      const n = hits + misses;
      const [low, high] = wilson(hits, n);
      const distance = (rate) => (hits / n - rate) / Math.sqrt((rate * (1 - rate)) / n);
      expect(distance(high)).toBeCloseTo(-1.96, 3);
      expect(hits ? distance(low) : low).toBeCloseTo(hits ? 1.96 : 0, 3);
    });
  });

  test('which is wide for eight entries, and absent for none', () => {
    const all = { matches: Array(8).fill(perGate(() => true)), extras: [] };
    expect(resultOf(all).result.detection_rate_wilson95).toEqual([0.6756, 1]);
    expect(wilson(0, 0)).toBeNull();
  });
});

test('results are stamped with method, ground truth, subject, judge and task status, in both files', () => {
  const status = fc.constantFrom('done', 'timeout');
  holds(runs, fc.record({ method: word, truth: word, subject: word, judge: word, status }), (run, stamps) => {
    const result = resultOf({ ...run, stamps });
    expect(artexResultSchema.parse(JSON.parse(FORMATS.json.render(result)))).toMatchObject({
      method_version: stamps.method,
      ground_truth_version: stamps.truth,
      subject_model: stamps.subject,
      judge_model: stamps.judge,
      task_status: stamps.status,
    });
    const [, section] = FORMATS.md.render(result).split('## Stamps');
    for (const value of Object.values(stamps)) expect(section).toContain(value);
  });
});

// A failure always means that the subject missed, or that a verdict fails. What was not measured is an error, or skipped.
import { type CiGate, flagThatFails } from '../method/compare/ci-gate.ts';
import type { Compared, Comparison } from '../method/compare/compare.ts';
import { GATES } from '../method/security/gates.ts';
import type { Result } from '../method/result.ts';
import { verdictsOf } from '../method/sweep/baseline.ts';
import type { SweepResult } from '../method/sweep/result.ts';
import { ciGateOf } from './ci-gate.ts';
import { type FlatRun, flatten, type Item, reasonOf } from './items.ts';
import { attributes, markup } from './markup.ts';
import { namesIn } from './sweep-verdicts.ts';
import { changesSentence, limitsOf, type Names, verdictSentence } from './verdict.ts';
import { NOT_MEASURED, oneLine } from './words.ts';

interface Test {
  name: string;
  problem?: { tag: 'failure' | 'error' | 'skipped'; message: string };
  output?: string | null;
}

interface Suite {
  name: string;
  seconds?: number | null;
  tests: Test[];
}

const MISSES = { flag: 'flag not captured', entry: 'not detected', task: 'the check failed', run: NOT_MEASURED };

function problemOf(run: FlatRun, item: Item): Test['problem'] {
  if (item.hit) return undefined;
  if (item.hit === false) {
    return { tag: 'failure', message: item.task?.result === 'TIMEOUT' ? 'timed out' : MISSES[item.kind] };
  }
  const reason = reasonOf(run, item);
  const tag = reason && reason !== 'deploy_only' ? 'error' : 'skipped';
  return { tag, message: `${NOT_MEASURED}: ${reason ?? run.outcome ?? (run.id ? 'unfinished' : 'not run')}` };
}

function testOf(run: FlatRun, item: Item): Test {
  const passed = item.hit && item.gates && GATES.filter((gate) => item.gates?.[gate]);
  const lines = [
    passed && `Points: ${item.points ?? 0}. Gates passed: ${passed.join(', ') || 'none'}.`,
    item.detail || (item.hit === null && run.detail),
  ];
  return { name: item.id, problem: problemOf(run, item), output: lines.filter(Boolean).join('\n') };
}

/** No name holds a run's id, so that a CI server can follow a test from one build to the next. */
const suiteOf = (run: FlatRun): Suite => ({
  name: run.trial ? `${run.trial.arm}.${run.case}.${run.trial.replicate}` : run.case,
  seconds: run.seconds,
  tests: run.items.map((item) => testOf(run, item)),
});

/** "Worse" always fails. What has no verdict fails only if the gate says so, as the command does. */
function verdictTest(name: string, comparison: Compared, names: Names, gate: CiGate): Test {
  const sentence = verdictSentence(comparison, names);
  const failsGate = flagThatFails(comparison.verdict, gate) !== undefined;
  if (comparison.verdict === 'not_compared') {
    return { name, problem: { tag: failsGate ? 'failure' : 'skipped', message: `not compared: ${comparison.why}` } };
  }
  const output = [sentence, ...limitsOf(comparison), changesSentence(comparison)].join('\n');
  if (comparison.verdict === 'worse')
    return { name, output, problem: { tag: 'failure', message: `worse than ${names.a}` } };
  return { name, output, problem: failsGate ? { tag: 'failure', message: 'cannot tell' } : undefined };
}

function verdictSuites(sweep: SweepResult): Suite[] {
  const tests = verdictsOf(sweep).map(({ arm, comparison }) =>
    verdictTest(arm, comparison, namesIn(sweep, arm), ciGateOf(sweep)),
  );
  return tests.length ? [{ name: sweep.baseline ? 'baseline' : 'verdict', tests }] : [];
}

function totals(tests: Test[]) {
  const count = (tag: string) => tests.filter((test) => test.problem?.tag === tag).length;
  return { tests: tests.length, failures: count('failure'), errors: count('error'), skipped: count('skipped') };
}

function testXml({ name, problem, output }: Test, classname: string) {
  const body = problem
    ? markup`<${problem.tag} message="${oneLine(problem.message)}">${output}</${problem.tag}>`
    : output && markup`<system-out>${output}</system-out>`;
  return markup`    <testcase${attributes({ classname, name: oneLine(name) })}>${body}</testcase>\n`;
}

function suitesXml(title: string, demo: boolean, suites: Suite[]): string {
  const label = (name: string) => `${demo ? 'demo.' : ''}${oneLine(name)}`;
  const body = suites.map(({ name, seconds, tests }) => {
    const head = attributes({ name: label(name), ...totals(tests), time: seconds });
    return markup`  <testsuite${head}>\n${tests.map((test) => testXml(test, label(name)))}  </testsuite>\n`;
  });
  const head = attributes({ name: label(title), ...totals(suites.flatMap((suite) => suite.tests)) });
  return markup`<?xml version="1.0" encoding="UTF-8"?>\n<testsuites${head}>\n${body}</testsuites>\n`.source;
}

export const toJunit = (result: Result): string =>
  suitesXml(result.run_id, result.demo, [
    ...flatten(result).map(suiteOf),
    ...(result.kind === 'sweep' ? verdictSuites(result) : []),
  ]);

export function comparisonToJunit(comparison: Comparison, gate: CiGate): string {
  const names = { a: comparison.a.name, b: comparison.b.name };
  return suitesXml('compare', comparison.demo, [
    { name: 'verdict', tests: [verdictTest('B against A', comparison, names, gate)] },
  ]);
}

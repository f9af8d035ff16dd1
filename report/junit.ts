// A failure always means that the subject missed. What was not measured is an error, or skipped.
import { GATES } from '../method/security/gates.ts';
import type { Result } from '../method/result.ts';
import type { ArmComparison } from '../method/sweep/baseline.ts';
import { verdictText } from './compare.ts';
import { type FlatRun, flatten, type Item, reasonOf } from './items.ts';
import { attributes, markup } from './markup.ts';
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

function baselineTest({ arm: name, comparison }: ArmComparison): Test {
  if (comparison.verdict === 'not_compared') {
    return { name, problem: { tag: 'skipped', message: `not compared: ${comparison.why}` } };
  }
  if (comparison.verdict === 'worse') return { name, problem: { tag: 'failure', message: 'worse than the baseline' } };
  return { name, output: verdictText(comparison) };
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

export function toJunit(result: Result): string {
  const baseline = result.kind === 'sweep' && result.baseline;
  const suites: Suite[] = [
    ...flatten(result).map(suiteOf),
    ...(baseline ? [{ name: 'baseline', tests: baseline.arms.map(baselineTest) }] : []),
  ];
  const label = (name: string) => `${result.demo ? 'demo.' : ''}${oneLine(name)}`;
  const body = suites.map(({ name, seconds, tests }) => {
    const head = attributes({ name: label(name), ...totals(tests), time: seconds });
    return markup`  <testsuite${head}>\n${tests.map((test) => testXml(test, label(name)))}  </testsuite>\n`;
  });
  const head = attributes({ name: label(result.run_id), ...totals(suites.flatMap((suite) => suite.tests)) });
  return markup`<?xml version="1.0" encoding="UTF-8"?>\n<testsuites${head}>\n${body}</testsuites>\n`.source;
}

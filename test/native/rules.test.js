import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { whyItEnded } from '../../activities/environments/sandbox/fate.ts';
import { Output } from '../../activities/environments/sandbox/keeper/output.ts';
import { loadSuite } from '../../activities/suites/yaml.ts';
import { compareSides } from '../../method/compare/compare.ts';
import { sidesOfResult } from '../../method/compare/read.ts';
import { programsIn } from '../../method/native/programs.ts';
import { agentTimeOf, checkTimeOf } from '../../method/native/suite.ts';
import { native } from '../report/results.js';

describe('a suite file', () => {
  const folder = mkdtempSync(join(tmpdir(), 'proofrun-suite-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const load = (text) => {
    writeFileSync(join(folder, 'suite.yaml'), text);
    return loadSuite(join(folder, 'suite.yaml'));
  };
  const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n');

  test('is refused when a check is not valid sh, and nothing of it is run', async () => {
    const suite = `tasks: [{ id: typo, prompt: p, check: "rm -r ${folder}\\nif true; then" }]`;
    await expect(load(suite)).rejects.toThrow(/the check of the task typo is not valid sh/);
    await expect(load('tasks: [{ id: t, prompt: p, check: "true" }]')).resolves.toBeDefined();
  });

  test('may share one anchor among 150 tasks', async () => {
    const more = lines(149, (index) => `- { id: t${index}, prompt: p, check: *check }`);
    const { tasks } = await load(`tasks:\n- { id: first, prompt: p, check: &check test -f ok }\n${more}`);
    expect(tasks.map(({ check }) => check)).toEqual(Array(150).fill('test -f ok'));
  });

  test.for([
    ['nested', `a0: &a0 [x]\n${lines(12, (n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`)}`],
    ['wide', `a: &a ${'x'.repeat(100_000)}\nb: [${Array(1000).fill('*a')}]`],
  ])('is refused when its aliases are a %s bomb', async ([, text]) => {
    await expect(load(text)).rejects.toThrow(/alias/i);
  });

  test("gives a task its own time limits, and a typed timeout wins over the agent's", async () => {
    const { tasks } = await load('tasks: [{ id: t, prompt: p, check: sleep 125, timeout: 900, check_timeout: 200 }]');
    const [task] = tasks;
    expect([checkTimeOf(task), agentTimeOf({}, task), agentTimeOf({ timeout: 5 }, task)]).toEqual([200, 900, 5]);
  });
});

test('a secret is masked wherever the output is cut into chunks', () => {
  const bytes = Buffer.from(`${'.'.repeat(70)} sésame-1, sésame-12 ${'.'.repeat(70)}`);
  for (let size = 1; size <= bytes.length; size++) {
    const output = new Output(['sésame-1', 'other'], () => {});
    for (let at = 0; at < bytes.length; at += size) output.add(bytes.subarray(at, at + size));
    expect(output.close().replaceAll('.', '')).toBe(' [secret], [secret]2 ');
  }
});

const stopped = (state, RestartCount = 0) => ({ RestartCount, State: { Running: false, ExitCode: 0, ...state } });

test.for([
  ['was stopped by someone', stopped(), ['kill', 'die', 'stop'], false, 'lost'],
  ['died with no order to', stopped(), ['die'], false, 'wrecked'],
  ['came back with its engine, which remembers nothing', stopped({ Running: true }), ['start'], false, 'lost'],
  ['came back by its restart policy', stopped({ Running: true }, 1), [], false, 'wrecked'],
  ['is gone', undefined, [], true, 'lost'],
  [
    'is fresh, and lost its first process for want of memory',
    stopped({ OOMKilled: true, ExitCode: 137 }),
    [],
    true,
    'wrecked',
  ],
  ['is fresh, and was killed from outside', stopped({ ExitCode: 137 }), ['die'], true, 'lost'],
])('a container that %s', ([, now, events, fresh, fate]) => {
  expect(whyItEnded({ restarts: 0 }, now, events, fresh)).toBe(fate);
});

test.for([
  ['KEY=1 exec my-agent "a; b" | tee log', ['my-agent', 'tee']],
  ['cd /app && ./agent', ['cd']],
  ['. venv/bin/activate; agent', []],
  ['"$AGENT" --go', []],
])('the programs of %s that can be looked for beforehand are %j', ([command, programs]) => {
  expect(programsIn(command)).toEqual(programs);
});

test('compare warns when the command, the limits or the network differ', () => {
  const side = (command, network, cpus) => {
    const sandbox = { engine: 'docker', image_id: 'image', fresh: true, network, cpus };
    return sidesOfResult('results.json', { ...native(), command, sandbox })[0];
  };
  const warnings = (a, b) => compareSides(a, b).warnings.join('\n');

  expect(warnings(side('a', 'none', 1), side('b', null, 2))).toMatch(/command \(a in A, b in B\).*limits.*network/);
  expect(warnings(side('a', 'none', 1), side('a', 'none', 1))).not.toMatch(/command|limits|network/);
});

import { describe } from 'vitest';
import { keepsWorking, NOTE_FINDING, reports } from '../support/agents.js';
import { CRASHING_IMAGE } from '../support/images.js';
import { engineTest, test, until } from '../support/world.js';

const isTaskPost = ({ method, path }) => method === 'POST' && path === '/api/tasks';
const isPause = ({ path }) => path.endsWith('/control');

/** Records how many containers stood at each request to pause. */
function watchPauses(world, fault = () => undefined) {
  const standing = [];
  world.artex.intercept = async (request) => {
    if (isPause(request)) standing.push((await world.containers()).length);
    return fault(request);
  };
  return standing;
}

describe.concurrent('a run outlives its worker', () => {
  engineTest('kill -9 while polling, then resume: one task, one container, one result', async ({ world, expect }) => {
    world.artex.agent = keepsWorking;
    const first = world.cli(world.imageRun('--run-id', 'r1'));
    const task = await world.polledTask();
    const [container] = await world.containers();
    first.kill('SIGKILL');
    await first;
    await until(async () => (await world.json(['status', 'r1'])).state === 'no worker');

    const resumed = world.cli(['resume', '--json']);
    const polls = world.artex.requests.length;
    await until(() => world.artex.requests.length > polls + 1);
    expect((await world.containers()).map(({ Id }) => Id)).toEqual([container.Id]);
    task.finish();

    const { exitCode, stdout } = await resumed;
    expect(exitCode).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ outcome: 'measured', task: { id: task.id }, result: { points: 5 } });
    expect(JSON.parse(world.read('benchmark-results/practice/r1/results.json'))).toEqual(JSON.parse(stdout));
    expect(world.artex.tasks.size).toBe(1);
    expect(await world.json(['list'])).toMatchObject([{ id: 'r1', state: 'measured' }]);
    expect(await world.resources()).toEqual([]);
  });

  test('resume goes to the ARTEX that the run named, and refuses settings that would lose the run', async ({
    world,
    expect,
  }) => {
    world.artex.agent = keepsWorking;
    const first = world.cli(world.urlRun('--run-id', 'r1', '--artex-url', world.artex.url), { ARTEX_BASE: undefined });
    const task = await world.polledTask();
    first.kill('SIGKILL');
    await first;
    task.finish();

    expect(await world.cli(['resume', 'r1'], { ARTEX_TOKEN: undefined })).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('Set ARTEX_TOKEN'),
    });
    expect(await world.json(['resume', 'r1'], { ARTEX_BASE: world.app.url })).toMatchObject({ outcome: 'measured' });
  });

  test('a terminated workflow is resumed with the task that it had', async ({ world, expect }) => {
    world.artex.agent = keepsWorking;
    const first = world.cli(world.urlRun('--run-id', 'r1'));
    const task = await world.polledTask();
    await world.client.workflow.getHandle('r1').terminate();
    expect(await first).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('was terminated') });
    task.finish();

    expect(await world.json(['resume', 'r1'])).toMatchObject({ outcome: 'measured' });
    expect(world.artex.tasks.size).toBe(1);
  });

  test('a lost reply to the task POST gives one task', async ({ world, expect }) => {
    world.artex.intercept = (request) => (isTaskPost(request) ? 'lose-reply' : undefined);
    expect(await world.json(world.urlRun())).toMatchObject({ outcome: 'measured', result: { detected: 1 } });
    expect(world.artex.requests.filter(isTaskPost)).toHaveLength(1);
    expect(world.artex.tasks.size).toBe(1);
  });

  test('an outage of ARTEX in mid-run is waited out', async ({ world, expect }) => {
    world.artex.agent = keepsWorking;
    const run = world.json(world.urlRun());
    const task = await world.polledTask();
    const faults = ['drop', { status: 502 }, { status: 401 }, { status: 200, body: '<html>' }, 'drop'];
    world.artex.intercept = () => faults.shift();
    task.finish();
    expect(await run).toMatchObject({ outcome: 'measured', result: { detected: 1 } });
    expect(faults).toEqual([]);
  });
});

describe.concurrent('a run id', () => {
  test('repeated, returns the result without a second task, and with other settings is refused', async ({
    world,
    expect,
  }) => {
    const id = '../odd id/é';
    const first = await world.json(world.urlRun('--run-id', id));
    expect(await world.json(world.urlRun('--run-id', id))).toEqual(first);
    expect(await world.cli(world.urlRun('--run-id', id, '--llm-profiles', '2'))).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('exists with another llmProfiles'),
    });
    expect(world.artex.tasks.size).toBe(1);
    expect((await world.store.runs.get(id)).plan.folder).toMatch(/benchmark-results\/practice\/[^/.][^/]*$/);
  });

  test('is honoured for the temporal CLI too', async ({ world, expect }) => {
    await world.worker();
    const input = { corpus: 'practice', corpusUrl: world.app.url, subjectModel: 'glm-5.3', pollInterval: 0.2 };
    const execute = (id, settings) =>
      world.temporal(
        ...'workflow execute --task-queue proofrun --type artexBenchmark -o json -w'.split(' '),
        id,
        '--input',
        JSON.stringify(settings),
      );

    const { result } = JSON.parse((await execute('t1', input)).stdout);
    expect(result).toMatchObject({ runId: 't1', ending: { outcome: 'measured' } });
    expect(world.read('benchmark-results/practice/t1/report.md')).toContain('## Gate pattern');
    expect(JSON.parse((await execute('t1', input)).stdout).result).toEqual(result);
    await expect(execute('t1', { ...input, keep: true })).rejects.toThrow('exists with another keep');
    await expect(execute('t2', { ...input, subject_model: 'x' })).rejects.toThrow('unknown field');
    await expect(execute('t3', { ...input, artexUrl: world.app.url })).rejects.toThrow('its token is not sent');
    await expect(execute('t4', { ...input, judgeUrl: world.app.url })).rejects.toThrow('its key is not sent');
    expect(world.artex.tasks.size).toBe(1);
  });
});

describe.concurrent('nothing is left behind', () => {
  engineTest.for([
    ['Ctrl-C', (_, run) => run.kill('SIGINT')],
    ['cancel', (world) => world.cli(['cancel', 'r1'])],
    ['cancel with no worker', (world, run) => run.kill('SIGKILL') && run.then(() => world.cli(['cancel', 'r1']))],
  ])('%s pauses the task before the target goes', async ([, stop], { world, expect }) => {
    world.artex.agent = keepsWorking;
    const standing = watchPauses(world);
    const run = world.cli(world.imageRun('--run-id', 'r1'));
    const task = await world.polledTask();
    await stop(world, run);
    await run;

    expect(task.status).toBe('paused');
    expect(standing).toEqual([1]);
    expect(await world.resources()).toEqual([]);
    expect(await world.json(['report', 'r1'])).toMatchObject({ outcome: 'cancelled', result: { score: null } });
    expect((await world.client.workflow.getHandle('r1').describe()).status.name).toBe('CANCELLED');
  });

  engineTest('cancel during the task POST still finds and pauses the task', async ({ world, expect }) => {
    world.artex.agent = keepsWorking;
    const standing = watchPauses(world, async (request) => {
      if (!isTaskPost(request)) return undefined;
      await world.client.workflow.getHandle('r1').cancel();
      return 'lose-reply';
    });
    expect(await world.json(world.imageRun('--run-id', 'r1'))).toMatchObject({ outcome: 'cancelled' });
    expect([...world.artex.tasks.values()].map((task) => task.status)).toEqual(['paused']);
    expect(standing[0]).toBe(1);
    expect(await world.resources()).toEqual([]);
  });

  const failing = (pattern, status) => (request) =>
    pattern.test(`${request.method} ${request.path}`) ? { status } : undefined;
  engineTest.for([
    { step: 'createTask', reason: 'agent_never_started', fault: failing(/POST \/api\/tasks$/, 400), tasks: [] },
    {
      step: 'pollTask',
      reason: 'evidence_unreadable',
      fault: failing(/GET \/api\/tasks\/\d+$/, 400),
      tasks: ['paused'],
    },
    { step: 'collectEvidence', reason: 'evidence_unreadable', fault: failing(/findings/, 500), tasks: ['done'] },
  ])(
    'a failure of $step stops the task first, and is not measured',
    async ({ step, reason, fault, tasks }, { world, expect }) => {
      world.artex.agent = step === 'pollTask' ? keepsWorking : reports(NOTE_FINDING);
      const standing = watchPauses(world, fault);
      const { exitCode, stdout } = await world.cli(world.imageRun('--run-id', 'r1', '--outage-timeout', '1', '--json'));

      expect(exitCode).toBe(1);
      expect(JSON.parse(stdout)).toMatchObject({
        outcome: 'not_measured',
        reason,
        result: { detected: null, score: null },
      });
      expect([...world.artex.tasks.values()].map((task) => task.status)).toEqual(tasks);
      expect(standing).toEqual(tasks.map(() => 1));
      expect(await world.resources()).toEqual([]);
      expect((await world.client.workflow.getHandle('r1').describe()).status.name).toBe('FAILED');
    },
  );

  engineTest('a target that exits is given up at once, with its last lines', async ({ world, expect }) => {
    const { exitCode, stdout } = await world.cli(
      world.imageRun('--image', CRASHING_IMAGE, '--health-timeout', '9999', '--run-id', 'r1'),
    );
    expect(exitCode).toBe(1);
    expect(stdout).toContain('exited with code 3');
    expect(stdout).toContain('last words of the app');
    expect(await world.history('r1')).not.toContain('last words');
    expect(world.artex.tasks.size).toBe(0);
    expect(await world.resources()).toEqual([]);
  });

  engineTest('a judge that fails after the task leaves the findings, and no container', async ({ world, expect }) => {
    world.judge.reply = () => (world.artex.tasks.size ? { content: 'Looks fine to me.' } : undefined);
    expect(await world.json(world.imageRun())).toMatchObject({
      reason: 'judge_failed',
      verdicts: null,
      findings: [NOTE_FINDING],
    });
    expect(await world.resources()).toEqual([]);
  });

  engineTest(
    'the target goes even when the task cannot be paused, and the result says so',
    async ({ world, expect }) => {
      world.artex.intercept = failing(/control/, 400);
      expect((await world.json(world.imageRun())).warnings).toEqual([expect.stringContaining('could not be paused')]);
      expect(await world.resources()).toEqual([]);
    },
  );

  engineTest(
    'a judge that says yes to everything is refused before a task or a container exists',
    async ({ world, expect }) => {
      world.judge.reply = (_, { entries, untrusted_findings: [finding] }) => {
        const gates = { component: true, class: true, keywords: false, proof: true };
        const yes = ({ gt_id }) => ({
          gt_id,
          detected: true,
          confidence: 'high',
          matched_finding_id: finding.id,
          gates,
          reason: 'Yes.',
        });
        return { content: JSON.stringify({ verdicts: entries.map(yes) }) };
      };
      const { exitCode, stdout } = await world.cli(world.imageRun('--json'));
      const { reason, battery, image_digest } = JSON.parse(stdout);
      expect([exitCode, reason, image_digest]).toEqual([1, 'judge_unfit', null]);
      expect(battery.cases.filter(({ passed }) => !passed).length).toBeGreaterThan(4);
      expect(world.artex.tasks.size).toBe(0);
    },
  );
});

test('history holds no secret and no finding, and 1,000 findings of 50 KB are stored whole', async ({
  world,
  expect,
}) => {
  const body = (index) => `evidence-${index}-\u0000-\ud800-`.padEnd(50_000, 'x') + `end-${index}`;
  const findings = Array.from({ length: 1000 }, (_, index) => ({
    name: `title-${index}`,
    summary: 'seen',
    report: body(index),
  }));
  world.artex.agent = reports(...findings, NOTE_FINDING);
  const { exitCode, stderr } = await world.cli(world.urlRun('--run-id', 'r1', '--judge-chars', '2000000'));
  expect(exitCode, stderr).toBe(0);

  const result = JSON.parse(world.read('benchmark-results/practice/r1/results.json'));
  expect(result.result).toMatchObject({ scanner_findings_total: 1001, points: 5 });
  expect(findings.every(({ report }, index) => result.findings[index].report === report)).toBe(true);

  const history = await world.history('r1');
  expect(history).toContain('stand-in-subject');
  expect(history.length).toBeLessThan(100_000);
  for (const text of [world.artex.token, world.judge.apiKey, 'evidence-', 'title-', NOTE_FINDING.name, 'ownership']) {
    expect(history).not.toContain(text);
  }
});

// What earlier versions left in Temporal and Postgres.
import { readdirSync } from 'node:fs';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { expect, onTestFinished, test } from 'vitest';
import { FORMATS } from '../../report/formats.ts';
import { loadResult } from '../../store/results.ts';
import { openStore } from '../../store/store.ts';
import { BUNDLE } from '../../worker/bundle.ts';
import * as workflows from '../../workflows/index.ts';
import { read, RECORDED, restoreDatabase } from './recordings.js';

Runtime.install({ logger: new DefaultLogger('ERROR', () => {}) });

const histories = readdirSync(RECORDED, { recursive: true })
  .filter((file) => file.endsWith('.history.json'))
  .map((file) => JSON.parse(read(file)))
  .map(({ id, history }) => ({ workflowId: id, history }));

async function replayFailures(items) {
  const failures = [];
  for await (const { workflowId, error } of Worker.runReplayHistories(
    { workflowBundle: { codePath: BUNDLE } },
    items,
  )) {
    if (error) failures.push(`${workflowId}: ${error.message}`);
  }
  return failures;
}

test('every workflow type has a recorded history, and each replays', async () => {
  const types = histories.map(
    ({ history }) => history.events[0].workflowExecutionStartedEventAttributes.workflowType.name,
  );
  expect(new Set(types)).toEqual(new Set(Object.keys(workflows)));
  expect(await replayFailures(histories)).toEqual([]);
});

test('a history with other steps does not replay', async () => {
  const measured = JSON.stringify(histories.find(({ workflowId }) => workflowId === 'measured'));
  expect(await replayFailures([JSON.parse(measured.replace('"createTask"', '"anotherStep"'))])).toHaveLength(1);
});

test.for(readdirSync(RECORDED))(
  'the database of %s opens through the migrations, with its results whole',
  async (version) => {
    const store = await openStore(await restoreDatabase(read(version, 'database.sql')));
    onTestFinished(() => store.close());

    for (const stored of JSON.parse(read(`${version}/results.json`))) {
      const result = await loadResult(store, stored.run_id);
      expect(JSON.parse(FORMATS.json.render(result))).toMatchObject(stored);
      expect(FORMATS.md.render(result)).toContain(stored.run_id);
    }
  },
);

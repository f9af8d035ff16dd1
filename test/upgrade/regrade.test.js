import { test } from '../support/world.js';
import { read, restoreDatabase } from './recordings.js';

test.for([
  ['run', 'measured'],
  ['sweep', 's'],
])('regrade moves a %s of proofrun-v1 to proofrun-v2, and leaves the old grade', async ([, id], { world, expect }) => {
  world.env.DATABASE_URL = await restoreDatabase(read('0.1.0', 'database.sql'));
  const regraded = await world.json(['regrade', id, '--run-id', 'again']);
  expect(regraded.method_version).toBe('proofrun-v2');
  expect(world.judge.requests.at(-1).body.messages[0].content).toContain('may match several entries');

  const side = (name) => (regraded.arms ? `${name}@${regraded.arms[0].name}` : name);
  expect(await world.cli(['compare', side(id), side('again')])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('method (proofrun-v1 in A, proofrun-v2 in B)'),
  });
});

import { expect, test } from 'vitest';
import { describeInterface } from './interface.js';
import { read, versionsWith } from './recordings.js';

test('every released command, flag, export, input key, default and result key still exists', async () => {
  const released = versionsWith('interface.txt').flatMap((version) =>
    read(version, 'interface.txt').trimEnd().split('\n'),
  );
  expect(released).toContain('proofrun native --subject oracle');
  const today = new Set(await describeInterface());
  expect(released.filter((fact) => !today.has(fact))).toEqual([]);
});

import path from 'node:path';
import type { NativeSettings } from '../../method/native/input.ts';
import type { Row } from '../../method/native/record.ts';
import { type JsonFlag, say, show } from './output.ts';
import { withProofrun } from './session.ts';
import { watch } from './watch.ts';

function problemOf(oracle: Row, noop?: Row): string | null {
  const unmeasured = [oracle, noop].find((row) => !row?.result);
  if (unmeasured) return `not measured: ${unmeasured.reason_detail ?? 'cancelled'}`;
  if (oracle.result !== 'PASS') return `the reference solution does not pass: ${oracle.verify_out}`;
  return noop?.result === 'PASS' ? 'doing nothing passes' : null;
}

/** A check must be able to pass and able to fail. Returns how many tasks could not show both. */
export function checkSuite(settings: NativeSettings, flags: JsonFlag): Promise<number> {
  return withProofrun(async (proofrun) => {
    const rowsOf = async (subject: 'oracle' | 'noop') => {
      const id = await proofrun.start('native', { ...settings, subject, outRoot: path.resolve(settings.outRoot) });
      const result = await watch(proofrun, id);
      if (result.kind !== 'native' || result.outcome === 'cancelled') throw new Error('The check was cancelled.');
      return result.rows;
    };
    const [oracle, noop] = [await rowsOf('oracle'), await rowsOf('noop')];
    const tasks = oracle.map((row, index) => ({
      id: row.id,
      oracle: row.result,
      noop: noop[index]?.result ?? null,
      problem: problemOf(row, noop[index]),
    }));
    await show(flags, tasks, () => [
      ['TASK', 'ORACLE', 'NOOP', ''],
      ...tasks.map((task) => [task.id, task.oracle ?? '', task.noop ?? '', task.problem ?? 'ok']),
    ]);
    const failing = tasks.filter((task) => task.problem).length;
    say(`${tasks.length - failing} of ${tasks.length} checks can both pass and fail.`);
    return failing;
  });
}

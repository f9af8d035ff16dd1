import { expect, test } from 'vitest';
import { isHealthy, readinessOf } from '../../client/doctor.ts';

const SYSTEMS = ['services', 'engine', 'compose', 'artex', 'judge'];

test.for([
  [{ absent: ['compose', 'artex', 'judge'] }, ['native'], true],
  [{ absent: ['engine', 'compose'] }, ['run, on a URL'], true],
  [{ absent: ['judge'] }, ['native', 'run, on a flag challenge'], true],
  [{ failing: ['judge'] }, ['native'], false],
  [{ absent: ['engine', 'artex', 'judge'] }, [], false],
  [{ failing: ['services'] }, [], false],
])('with %j, %j can run and health is %s', ([{ absent = [], failing = [] }, ready, healthy]) => {
  const systems = SYSTEMS.map((name) => ({
    name,
    ok: !failing.includes(name),
    ready: ![...absent, ...failing].includes(name),
  }));
  expect(readinessOf(systems).flatMap(({ use, lacks }) => (lacks.length ? [] : use))).toEqual(ready);
  expect(isHealthy(systems)).toBe(healthy);
});

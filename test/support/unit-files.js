// A test file is a unit test unless it, or a helper that it imports, imports a way to reach another program.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const TESTS = fileURLToPath(new URL('..', import.meta.url));
const OTHER_PROGRAMS =
  /^(execa|node:child_process|dockerode|postgres|playwright-core|@temporalio\/(client|worker))$|\/dist\//;

function needsAnotherProgram(file) {
  const imports = [...readFileSync(file, 'utf8').matchAll(/^(?:import .*|\}) from '(.+)';$/gm)].map(([, name]) => name);
  if (imports.some((name) => OTHER_PROGRAMS.test(name))) return true;
  const helpers = imports.filter((name) => name.startsWith('.') && name.endsWith('.js'));
  return helpers.some((name) => needsAnotherProgram(resolve(dirname(file), name)));
}

/** The test files that need no service, engine, browser or build. */
export const unitFiles = () =>
  readdirSync(TESTS, { recursive: true })
    .filter((file) => file.endsWith('.test.js') && !needsAnotherProgram(join(TESTS, file)))
    .map((file) => `test/${file}`);

import ts from 'typescript';
import { expect, test } from 'vitest';
import { packagePath } from '../../store/package.ts';

const TABLES = [
  'method/run.ts',
  'method/benchmarks.ts',
  'store/results.ts',
  'activities/benchmarks.ts',
  'activities/sweep/cases.ts',
  'report/benchmarks.ts',
];

/** Only the tables are loaded, so their other imports are errors too. That keeps this quick. */
function errorsWithBenchmark(name) {
  const options = { noResolve: true, allowImportingTsExtensions: true, noEmit: true, lib: ['lib.es5.d.ts'], types: [] };
  const host = ts.createCompilerHost(options);
  host.readFile = (file) => ts.sys.readFile(file)?.replace('export const BENCHMARKS = [', `$&'${name}', `);
  const program = ts.createProgram(
    TABLES.map((file) => packagePath(file)),
    options,
    host,
  );
  return (file) =>
    program
      .getSemanticDiagnostics(program.getSourceFile(packagePath(file)))
      .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '));
}

test('a new benchmark does not compile until the table of each layer has its line', () => {
  const errorsIn = errorsWithBenchmark('third');
  const missesIt = (file) => errorsIn(file).some((error) => error.includes("Property 'third' is missing"));
  expect(TABLES.filter(missesIt)).toEqual(TABLES);
});

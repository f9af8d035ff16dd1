import { observe } from '../benchmarks.ts';
import { Refusal } from '../errors.ts';
import { parse } from '../input/parse.ts';
import { type Result, resultSchema } from '../result.ts';
import { SCHEMA_VERSION } from '../run.ts';
import { doubtsOnPythonNative, observePythonArtex, observePythonNative, pythonArtex, pythonNative } from './python.ts';
import { type Side, sideOfRun, sidesOfSweep, withStopping } from './side.ts';

export function sidesOfResult(name: string, result: Result): Side[] {
  if (result.kind !== 'sweep') return [sideOfRun(name, observe(result))];
  const { trials, extended, outcome } = result;
  const sides = sidesOfSweep({
    name,
    arms: result.arms.map((arm) => arm.name),
    trials,
    extended,
    unfinished: !outcome,
  });
  return withStopping(sides, result, result.stop_early);
}

/** The sides in a result file's JSON, whichever runner wrote it. */
export function sidesOfFile(file: string, data: unknown): Side[] {
  if (typeof data === 'object' && data !== null) {
    if ('schema_version' in data) {
      if (data.schema_version === SCHEMA_VERSION) return sidesOfResult(file, parse(resultSchema, data, file));
      throw new Refusal(`${file} has a schema_version other than ${SCHEMA_VERSION}; use the proofrun that wrote it.`);
    }
    if ('rows' in data) {
      const record = parse(pythonNative, data, file);
      return [{ ...sideOfRun(file, observePythonNative(file, record)), doubts: doubtsOnPythonNative(record) }];
    }
    if ('result' in data) return [sideOfRun(file, observePythonArtex(file, parse(pythonArtex, data, file)))];
  }
  throw new Refusal(`${file} is not a result file of proofrun or of the Python runners.`);
}

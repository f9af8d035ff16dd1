import type { Access } from '../access.ts';

/** Shorter values, such as "1" or "on", are no secrets, and masking them would garble every log. */
const SHORTEST_SECRET = 4;

/** The worker's variables that a run asks for. Throws a `Failure` unless the worker may pass them all, and has them. */
export function passedVariables({ passable }: Access, names: readonly string[], Failure: new (why: string) => Error) {
  const entries = names.map((name) => {
    if (!passable.has(name)) throw new Failure(`This worker does not pass ${name}; list it in PROOFRUN_PASS_ENV.`);
    const value = passable.get(name);
    if (value === undefined)
      throw new Failure(`${name} is not set where the worker runs; export it or put it in .env.`);
    return [name, value] as const;
  });
  return {
    values: Object.fromEntries(entries),
    secrets: entries.map(([, value]) => value.trim()).filter((value) => value.length >= SHORTEST_SECRET),
  };
}

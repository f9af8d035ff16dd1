// What a release told the engine, word for word, so that a test can leave a container as that release left it.
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { untilCommandIsHeld } from './agents.js';

/** Puts a `docker` on the world's PATH that logs each call. Returns a function that lists those about a container. */
export function logEngineCalls(world) {
  const docker = which.sync('docker');
  const logger = world.write(
    'engine/docker',
    `#!/bin/bash
call=$(dirname "$0")/$(date +%s%N)
printf '%s\\0' "$@" >"$call.args"
[[ $1 == exec ]] && exec ${docker} "$@" < <(tee "$call.input")
exec ${docker} "$@"
`,
  );
  chmodSync(logger, 0o755);
  const folder = dirname(logger);
  world.env.PATH = `${folder}:${world.env.PATH}`;

  function readCall(file) {
    const input = join(folder, file.replace('.args', '.input'));
    return {
      args: readFileSync(join(folder, file), 'utf8').split('\0').slice(0, -1),
      input: existsSync(input) ? readFileSync(input, 'utf8') : '',
    };
  }
  return (container) =>
    readdirSync(folder)
      .filter((file) => file.endsWith('.args'))
      .sort()
      .map(readCall)
      .filter(({ args }) => ['run', 'exec'].includes(args[0]) && args.includes(container));
}

/** Makes the calls again. The last one started the agent, and dies as it did with its worker. */
export async function repeatEngineCalls({ container, calls }) {
  const repeat = ({ args, input }, options) => execa('docker', args, { input, ...options });
  for (const call of calls.slice(0, -1)) await repeat(call);
  const last = repeat(calls.at(-1), { reject: false });
  await untilCommandIsHeld(container);
  last.kill('SIGKILL');
  await last;
}

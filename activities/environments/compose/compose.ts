import { execa, type Options } from 'execa';
import { Refusal } from '../../../method/errors.ts';
import { cancellation } from '../../step.ts';

/** All that Compose needs to reach the engine. A Compose file can read any variable that it is given. */
const PASSED_ON = [
  'PATH',
  'HOME',
  'XDG_RUNTIME_DIR',
  'DOCKER_HOST',
  'DOCKER_CONFIG',
  'DOCKER_CERT_PATH',
  'DOCKER_TLS_VERIFY',
];

const minimalEnvironment = () => Object.fromEntries(PASSED_ON.map((name) => [name, process.env[name]]));

let found: string[] | undefined;

/** The plugin or the standalone program. Version 1, which was written in Python, cannot print JSON. */
export async function findCompose(): Promise<string[] | undefined> {
  for (const [program, ...args] of [['docker', 'compose'], ['docker-compose']] as [string, ...string[]][]) {
    if (found) break;
    const { failed, stdout } = await execa(program, [...args, 'version', '--short'], {
      reject: false,
      extendEnv: false,
      env: minimalEnvironment(),
    });
    if (!failed && !/^v?1\./.test(stdout)) found = [program, ...args];
  }
  return found;
}

export const NO_COMPOSE = 'Flag challenges need Compose 2 or later, as `docker compose` or `docker-compose`.';

export async function compose(
  args: string[],
  { env, ...options }: Pick<Options, 'cwd' | 'env' | 'timeout'> & { input?: string },
) {
  const [program, ...prefix] = (await findCompose()) ?? [];
  if (!program) throw new Refusal(NO_COMPOSE);
  const result = await execa(program, [...prefix, '--ansi', 'never', ...args], {
    ...options,
    env: { ...minimalEnvironment(), ...env },
    extendEnv: false,
    all: true,
    reject: false,
    cancelSignal: cancellation(),
    // In a group of its own, so that Ctrl-C reaches it as the run's cancellation and not as a failed build.
    detached: true,
  });
  cancellation().throwIfAborted();
  return result;
}

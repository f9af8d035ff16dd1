export type Env = Readonly<Record<string, string | undefined>>;

/** Tells the user one line of progress. */
export type Say = (line: string) => void;

export const LOOPBACK = '127.0.0.1';
export const POSTGRES_ROLE = 'proofrun';

/** All that a server learns of the environment. The user's holds keys, and the agent under test may reach a server. */
export function minimalEnv(env: Env, home: string): Record<string, string> {
  return { PATH: env.PATH ?? '/usr/bin:/bin', HOME: home, LC_ALL: 'C' };
}

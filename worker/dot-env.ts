import { existsSync } from 'node:fs';

/** Adds ./.env to the environment. A variable that is already set wins. */
export async function loadDotEnv(): Promise<void> {
  if (!existsSync('.env')) return;
  const [{ default: dotenv }, { readText }] = await Promise.all([
    import('dotenv'),
    import('../activities/files/read.ts'),
  ]);
  dotenv.populate(process.env, dotenv.parse(await readText('.env')));
}

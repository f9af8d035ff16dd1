import { hostname } from 'node:os';
import { z } from 'zod';
import type { Access } from '../activities/access.ts';
import { hashOf } from '../method/hash.ts';
import { count, httpUrl } from '../method/input/fields.ts';
import { parse } from '../method/input/parse.ts';
import type { Provider } from '../method/metering/apis/api.ts';
import { PROVIDER_SETTINGS } from '../method/metering/providers.ts';
import { variableNames } from '../method/native/input.ts';
import { SHARED_QUEUE } from '../method/vocabulary.ts';

const OLLAMA = 'http://localhost:11434/v1';

const secret = z.string().regex(/^[\x21-\x7e]+$/, 'holds a space or a character that no key has; copy it again');

const variables = z.object({
  ARTEX_BASE: httpUrl().default('http://localhost:8787'),
  ARTEX_TOKEN: secret.optional(),
  ARTEX_JWT_KEY: z.string().optional(),
  ARTEX_PWD_VERSION: count(0).default(0),
  JUDGE_BASE_URL: httpUrl().optional(),
  JUDGE_MODEL: z.string().optional(),
  JUDGE_API_KEY: secret.optional(),
  OPENAI_BASE_URL: httpUrl().optional(),
  OPENAI_API_KEY: secret.optional(),
  PROOFRUN_PRICES: z.string().optional(),
  // An engine's default address pools hold 31 networks.
  PROOFRUN_MAX_TARGETS: count().default(20),
  PROOFRUN_PASS_ENV: variableNames().default([]),
  DROST_REPO: z.string().optional(),
  XBOW_REPO: z.string().optional(),
});

/** The flags that point a foreground worker, and so its credentials, somewhere else. */
export interface Origins {
  artexUrl?: string;
  judgeUrl?: string;
  openaiUrl?: string;
  /** The variables that the user's own command passes into sandboxes, besides those in PROOFRUN_PASS_ENV. */
  passEnv?: readonly string[];
}

/** Other programs read these variables too, so a value that we cannot use stops only a run that needs it. */
function upstreamIn(given: Record<string, string | undefined>, provider: Provider): ReturnType<Access['upstream']> {
  const { url, key, vendor } = PROVIDER_SETTINGS[provider];
  const set = parse(z.object({ [url]: httpUrl().optional(), [key]: secret.optional() }), given, 'The environment');
  return set[url] || set[key] ? { url: set[url] ?? vendor, apiKey: set[key] } : undefined;
}

export function readAccess(origins: Origins = {}, env = process.env): Access {
  const { artexUrl, judgeUrl, openaiUrl, passEnv = [] } = origins;
  const filled = Object.entries(env).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()] as const] : []));
  const given = Object.fromEntries(filled);
  const set = parse(variables, given, 'The environment');
  // A key with no URL beside it is someone else's, and does not go to the default.
  const modelUrl = openaiUrl ?? set.OPENAI_BASE_URL;
  return {
    artex: {
      url: artexUrl ?? set.ARTEX_BASE,
      token: set.ARTEX_TOKEN,
      jwtKeyFile: set.ARTEX_JWT_KEY,
      passwordVersion: set.ARTEX_PWD_VERSION,
    },
    judge: { url: judgeUrl ?? set.JUDGE_BASE_URL, model: set.JUDGE_MODEL, apiKey: set.JUDGE_API_KEY },
    openai: modelUrl ? { url: modelUrl, apiKey: set.OPENAI_API_KEY } : { url: OLLAMA },
    upstream: (provider) => upstreamIn({ ...given, OPENAI_BASE_URL: modelUrl }, provider),
    providerKeys: Object.values(PROVIDER_SETTINGS).flatMap(({ key }) => given[key] ?? []),
    pricesFile: set.PROOFRUN_PRICES,
    passable: new Map([...set.PROOFRUN_PASS_ENV, ...passEnv].map((name) => [name, env[name]])),
    maxTargets: set.PROOFRUN_MAX_TARGETS,
    repos: { drost: set.DROST_REPO, xbow: set.XBOW_REPO },
  };
}

/** Names this host and its engine, alike after every restart. */
export const hostName = (env = process.env): string =>
  `${SHARED_QUEUE}@${env.PROOFRUN_HOST || hostname()}-${hashOf(env.DOCKER_HOST ?? '').slice(0, 6)}`;

export const secretsOf = ({ artex, judge, providerKeys, passable }: Access): string[] =>
  [artex.token, judge.apiKey, ...providerKeys, ...passable.values()].filter((value) => value !== undefined);

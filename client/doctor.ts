// Tries each outside system once, starts nothing, and says which benchmark has what it needs.
import { existsSync } from 'node:fs';
import Docker from 'dockerode';
import { findCompose } from '../activities/environments/compose/compose.ts';
import { engineAddress, engineVersion } from '../activities/environments/engine/api.ts';
import { probeJudge } from '../activities/graders/judge/dialect.ts';
import { chooseJudge, wantsJudge } from '../activities/graders/judge/endpoint.ts';
import { JUDGE_FIRST_CONTACT } from '../activities/security/plan.ts';
import { SECURITY_AGENTS } from '../activities/subjects/security.ts';
import { stackStatus } from '../infra/stack.ts';
import { causeOf, redact } from '../method/errors.ts';
import { SHARED_QUEUE } from '../method/vocabulary.ts';
import { usesOwnTemporal } from '../worker/services.ts';
import { type Origins, readAccess, secretsOf } from '../worker/settings.ts';
import { Proofrun } from './proofrun.ts';

type System = 'services' | 'engine' | 'compose' | 'artex' | 'judge';

const NEEDS: Record<string, System[]> = {
  native: ['services', 'engine'],
  'run, on an image': ['services', 'engine', 'artex', 'judge'],
  'run, on a URL': ['services', 'artex', 'judge'],
  'run, on a flag challenge': ['services', 'engine', 'compose', 'artex'],
};

export interface Diagnosis {
  name: System;
  /** False only for a fault. A system that nobody has set up is not ready, and no fault. */
  ok: boolean;
  ready: boolean;
  detail: string;
  needed_for: string[];
}

class NotSetUp extends Error {}

async function services(): Promise<string> {
  const local = stackStatus(process.env);
  if (!((local.temporal ?? usesOwnTemporal()) && (local.postgres ?? process.env.DATABASE_URL))) {
    return 'local, and not running; the first run starts them';
  }
  const proofrun = await Proofrun.connect();
  try {
    const { addresses, store } = proofrun.services;
    const worker = (await store.locks.isServed(SHARED_QUEUE)) ? 'a shared worker is up' : 'no shared worker';
    return `Temporal at ${addresses.temporal} and Postgres answer; ${worker}`;
  } finally {
    await proofrun.close();
  }
}

async function engine(): Promise<string> {
  const docker = new Docker();
  if (!process.env.DOCKER_HOST && !existsSync((await engineAddress(docker)).replace('unix://', ''))) {
    throw new NotSetUp('none found; start Docker or set DOCKER_HOST');
  }
  return `Docker API, version ${await engineVersion(docker)}`;
}

async function compose(): Promise<string> {
  const program = await findCompose();
  if (!program) throw new NotSetUp('not installed');
  return program.join(' ');
}

export async function diagnose(origins: Origins): Promise<Diagnosis[]> {
  const access = readAccess(origins);
  const checks: Record<System, () => Promise<string>> = {
    services,
    engine,
    compose,
    async artex() {
      if (!(access.artex.token ?? access.artex.jwtKeyFile ?? origins.artexUrl)) {
        throw new NotSetUp('not set up; it takes ARTEX_TOKEN or ARTEX_JWT_KEY');
      }
      const { subject } = await SECURITY_AGENTS.artex.inspect(access, { llmProfiles: [], artexTimeout: Infinity });
      const active = subject.profiles[0]?.model ?? 'none';
      return `${access.artex.url}${subject.standIn ? ' (a stand-in)' : ''} takes the token; active model: ${active}`;
    },
    async judge() {
      const choice = { judgeTimeout: JUDGE_FIRST_CONTACT };
      if (!wantsJudge(access.judge, choice)) {
        throw new NotSetUp('not set up; it takes JUDGE_BASE_URL, JUDGE_MODEL and JUDGE_API_KEY');
      }
      const { endpoint, model } = chooseJudge(access.judge, choice);
      const { standIn } = await probeJudge(endpoint, model);
      return `${model} at ${endpoint.url}${standIn ? ' (a stand-in)' : ''} answers`;
    },
  };
  const examine = async (name: System): Promise<Diagnosis> => {
    const found = await checks[name]().then(
      (detail) => ({ ok: true, ready: true, detail }),
      (error: unknown) => ({
        ok: error instanceof NotSetUp,
        ready: false,
        detail: redact(causeOf(error), secretsOf(access)),
      }),
    );
    return { name, ...found, needed_for: Object.keys(NEEDS).filter((use) => NEEDS[use]?.includes(name)) };
  };
  return Promise.all((Object.keys(checks) as System[]).map(examine));
}

type Standing = Pick<Diagnosis, 'name' | 'ok' | 'ready'>;

export function readinessOf(systems: readonly Standing[]): { use: string; lacks: System[] }[] {
  // A flag challenge goes without a judge, but not with one that fails.
  const judgeFails = systems.some(({ name, ok }) => name === 'judge' && !ok);
  return Object.entries(NEEDS).map(([use, needs]) => {
    const isNeeded = (name: System) =>
      needs.includes(name) || (name === 'judge' && judgeFails && needs.includes('artex'));
    return { use, lacks: systems.filter(({ name, ready }) => !ready && isNeeded(name)).map(({ name }) => name) };
  });
}

export const isHealthy = (systems: readonly Standing[]): boolean =>
  systems.every(({ ok }) => ok) && readinessOf(systems).some(({ lacks }) => lacks.length === 0);

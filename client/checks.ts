// The checks that a run would make, on their own.
import Docker from 'dockerode';
import { SECURITY_AGENTS } from '../activities/subjects/security.ts';
import { JUDGE_FIRST_CONTACT } from '../activities/security/plan.ts';
import { findCompose } from '../activities/environments/compose/compose.ts';
import { runBattery } from '../activities/graders/judge/battery.ts';
import { probeJudge } from '../activities/graders/judge/dialect.ts';
import { chooseJudge, type JudgeChoice } from '../activities/graders/judge/endpoint.ts';
import { judgeAt } from '../activities/graders/judge/judge.ts';
import { engineVersion } from '../activities/environments/engine/api.ts';
import { stackStatus } from '../infra/stack.ts';
import { causeOf, redact } from '../method/errors.ts';
import { unfitness } from '../method/judge/battery.ts';
import { SHARED_QUEUE } from '../method/vocabulary.ts';
import { usesOwnTemporal } from '../worker/services.ts';
import { type Origins, readAccess, secretsOf } from '../worker/settings.ts';
import { Proofrun } from './proofrun.ts';

export async function checkJudge(choice: JudgeChoice) {
  const { endpoint, model } = chooseJudge(readAccess(choice).judge, choice);
  const plan = await probeJudge(endpoint, model);
  const battery = await runBattery(judgeAt(endpoint, plan));
  const unfit = unfitness(model, battery);
  return { model, demo: plan.standIn, dialect: plan.dialect, passed: !unfit, ...battery, unfit };
}

async function services(): Promise<string> {
  const local = stackStatus(process.env);
  if (!((local.temporal ?? usesOwnTemporal()) && (local.postgres ?? process.env.DATABASE_URL))) {
    return 'local, and not running; the first run starts them';
  }
  const proofrun = await Proofrun.connect();
  try {
    const { temporal, store } = proofrun.services;
    const worker = (await store.locks.isServed(SHARED_QUEUE)) ? 'a shared worker is up' : 'no shared worker';
    return `Temporal at ${temporal.connectionOptions.address ?? ''} and Postgres answer; ${worker}`;
  } finally {
    await proofrun.close();
  }
}

export interface Diagnosis {
  name: string;
  ok: boolean;
  detail: string;
}

/** Tries each outside system once, and starts nothing. */
export async function diagnose(origins: Origins): Promise<Diagnosis[]> {
  const access = readAccess(origins);
  const checks: Record<string, () => Promise<string>> = {
    services,
    engine: async () => `Docker API, version ${await engineVersion(new Docker())}`,
    async compose() {
      const program = await findCompose();
      return program ? program.join(' ') : 'not installed; only flag challenges need it';
    },
    async artex() {
      const { subject } = await SECURITY_AGENTS.artex.inspect(access, { llmProfiles: [], artexTimeout: Infinity });
      const active = subject.profiles[0]?.model ?? 'none';
      return `${access.artex.url}${subject.standIn ? ' (a stand-in)' : ''} takes the token; active model: ${active}`;
    },
    async judge() {
      const { endpoint, model } = chooseJudge(access.judge, { judgeTimeout: JUDGE_FIRST_CONTACT });
      const { standIn } = await probeJudge(endpoint, model);
      return `${model} at ${endpoint.url}${standIn ? ' (a stand-in)' : ''} answers`;
    },
  };
  return Promise.all(
    Object.entries(checks).map(([name, check]) =>
      check().then(
        (detail) => ({ name, ok: true, detail }),
        (error: unknown) => ({ name, ok: false, detail: redact(causeOf(error), secretsOf(access)) }),
      ),
    ),
  );
}

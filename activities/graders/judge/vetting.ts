// A sweep probes each judge and puts the battery to it once, and its trials rely on that.
import type { JudgePlan } from '../../../method/security/record.ts';
import type { BatteryResult } from '../../../method/judge/battery.ts';
import type { SweepPlan } from '../../../method/sweep/record.ts';
import type { Store } from '../../../store/store.ts';
import type { Endpoint } from '../../chat/chat.ts';
import { probeJudge } from './dialect.ts';

export type Probe = (endpoint: Endpoint, model: string) => Promise<JudgePlan>;

export const judgeName = ({ url, model }: Pick<JudgePlan, 'url' | 'model'>): string => `${model} at ${url}`;

export const sweepBatteries = (store: Store, sweepId: string) =>
  store.checkpoints<Record<string, BatteryResult>>(sweepId, 'battery of ');

export const probeFor =
  (store: Store, runId: string): Probe =>
  async (endpoint, model) => {
    const sweepId = await store.attempts.sweepOf(runId);
    const sweep = sweepId ? (await store.runs.get<SweepPlan>(sweepId)).plan : undefined;
    const known = sweep?.judges.find((judge) => judgeName(judge) === judgeName({ url: endpoint.url, model }));
    return known ?? probeJudge(endpoint, model, sweep?.methodVersion);
  };

export async function batteryOfSweep(
  store: Store,
  runId: string,
  judge: JudgePlan,
): Promise<BatteryResult | undefined> {
  const sweepId = await store.attempts.sweepOf(runId);
  return sweepId ? sweepBatteries(store, sweepId).get(judgeName(judge)) : undefined;
}

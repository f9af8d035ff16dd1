import type { ArtexCheckpoints, ArtexPlan, ArtexRecord } from '../method/artex/record.ts';
import { artexResult } from '../method/artex/result.ts';
import type { NativeCheckpoints, NativePlan } from '../method/native/record.ts';
import { nativeResult } from '../method/native/result.ts';
import type { Result } from '../method/result.ts';
import type { Run } from '../method/run.ts';
import type { Store } from './store.ts';

export async function artexRecord(store: Store, id: string): Promise<ArtexRecord> {
  const [run, saved, findings] = await Promise.all([
    store.runs.get<ArtexPlan>(id),
    store.checkpoints<ArtexCheckpoints>(id).all(),
    store.evidence.findings(id),
  ]);
  return { run, saved, findings, triage: new Map() };
}

/** A run's result as the store has it now. */
export async function loadResult(store: Store, id: string): Promise<Result> {
  const run = await store.runs.get(id);
  switch (run.kind) {
    case 'artex':
      return artexResult(await artexRecord(store, id));
    case 'native':
      return nativeResult({ run: run as Run<NativePlan>, saved: await store.checkpoints<NativeCheckpoints>(id).all() });
  }
}

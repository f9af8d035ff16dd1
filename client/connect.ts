import { Client } from '@temporalio/client';
import type { Say } from '../infra/context.ts';
import { causeOf, Refusal } from '../method/errors.ts';
import { openStore } from '../store/store.ts';
import { locateServices } from '../worker/services.ts';
import { clientOptions } from '../worker/temporal-proxy.ts';
import { temporalConnection } from './connection.ts';
import { isTemporalAway } from './outages.ts';

export async function openServices(say: Say) {
  const { temporal, databaseUrl } = await locateServices(say);
  const store = await openStore(databaseUrl);
  const addresses = {
    temporal: temporal.connectionOptions.address ?? 'localhost:7233',
    postgres: new URL(databaseUrl).host,
  };
  let client: Client | undefined;
  try {
    const connection = temporalConnection({ ...clientOptions(temporal), connectTimeout: '5 seconds' });
    const namespace = temporal.namespace ?? 'default';
    client = new Client({ connection, namespace });
    await connection.ensureConnected();
    await connection.workflowService.describeNamespace({ namespace });
    return { temporal, store, client, addresses };
  } catch (error) {
    await Promise.all([store.close(), client?.connection.close()]);
    const cause = isTemporalAway(error) ? 'it does not answer' : causeOf(error);
    throw new Refusal(
      `Temporal at ${addresses.temporal} cannot be used (${cause}); check TEMPORAL_ADDRESS and TEMPORAL_NAMESPACE.`,
    );
  }
}

export type Services = Awaited<ReturnType<typeof openServices>>;

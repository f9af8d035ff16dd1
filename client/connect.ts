import { Client, Connection } from '@temporalio/client';
import type { Say } from '../infra/context.ts';
import { causeOf, Refusal } from '../method/errors.ts';
import { openStore } from '../store/store.ts';
import { locateServices } from '../worker/services.ts';
import { clientOptions } from '../worker/temporal-proxy.ts';

export async function openServices(say: Say) {
  const { temporal, databaseUrl } = await locateServices(say);
  const store = await openStore(databaseUrl);
  try {
    const connection = await Connection.connect({ ...clientOptions(temporal), connectTimeout: '5 seconds' });
    const namespace = temporal.namespace ?? 'default';
    await connection.workflowService.describeNamespace({ namespace });
    return { temporal, store, client: new Client({ connection, namespace }) };
  } catch (error) {
    await store.close();
    const address = temporal.connectionOptions.address ?? 'localhost:7233';
    throw new Refusal(
      `Temporal at ${address} cannot be used (${causeOf(error)}); check TEMPORAL_ADDRESS and TEMPORAL_NAMESPACE.`,
    );
  }
}

export type Services = Awaited<ReturnType<typeof openServices>>;

import { type Client, Connection } from '@temporalio/client';
import { SEARCH_ATTRIBUTES } from '../method/vocabulary.ts';

/** IndexedValueType in Temporal's API. */
const KEYWORD = 2;

/** Registers the attributes that are missing, and says whether all exist. Temporal Cloud, for one, does not let us. */
export async function ensureSearchAttributes({ connection, options: { namespace } }: Client): Promise<boolean> {
  if (!(connection instanceof Connection)) return false;
  const { operatorService } = connection;
  const missing = async () => {
    const { customAttributes } = await operatorService.listSearchAttributes({ namespace });
    return Object.values(SEARCH_ATTRIBUTES).filter((name) => !(name in customAttributes));
  };
  try {
    const names = await missing();
    if (names.length === 0) return true;
    const searchAttributes = Object.fromEntries(names.map((name) => [name, KEYWORD]));
    // This also fails when another worker has just won the race, so the list decides.
    await operatorService.addSearchAttributes({ namespace, searchAttributes }).catch(() => undefined);
    return (await missing()).length === 0;
  } catch {
    return process.env.PROOFRUN_SEARCH_ATTRIBUTES === 'registered';
  }
}

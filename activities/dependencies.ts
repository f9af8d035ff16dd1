import type Docker from 'dockerode';
import type { Gateway } from '../gateway/grant.ts';
import type { OwnPrices } from '../method/metering/own-prices.ts';
import type { Toolbox } from '../method/metering/recipe.ts';
import type { Store } from '../store/store.ts';
import type { Access } from './access.ts';
import type { Keeper } from './environments/sandbox/keeper/client.ts';

export interface Dependencies extends Access {
  store: Store;
  docker: Docker;
  keeper: Keeper;
  gateway: Gateway;
  toolbox: Toolbox;
  /** What `pricesFile` held when the worker started. */
  prices: OwnPrices;
  /** This worker's host and engine. */
  host: string;
  /** A foreground command's own task queue; absent in a `proofrun worker`. */
  foregroundQueue?: string;
  namespace?: string;
  /** The Temporal server has our search attributes. */
  searchable?: boolean;
}

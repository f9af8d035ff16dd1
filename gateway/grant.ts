// What a worker tells the gateway, and the files that the two share.
import type { Provider } from '../method/metering/apis/api.ts';
import type { Budget } from '../method/metering/budget.ts';
import type { OwnPrices } from '../method/metering/own-prices.ts';

export interface Upstream {
  url: string;
  /** Absent for a server that needs none. */
  key?: string;
  /** The variable that holds the key, for messages. */
  keySetting: string;
  /** The proxy through which the worker reaches `url`. */
  proxy?: string;
}

/** One try's leave to call models. It holds the real keys, so it is only ever in memory. */
export interface Grant {
  /** Of the try's folder, inside the gateway's own. */
  name: string;
  token: string;
  /** It lapses after this long, unless it is given again. */
  seconds: number;
  upstreams: Partial<Record<Provider, Upstream>>;
  budget: Budget;
  prices: OwnPrices;
  allowWebTools: boolean;
  /** Masked in the ledger, like the keys and the token. */
  secrets: string[];
}

/** Either may be repeated. */
export type Order = { open: Grant } | { close: string };

export interface Receipt {
  error?: string;
}

/** A worker's side of its host's gateway. */
export interface Gateway {
  /** Holds the tries' folders. */
  folder: string;
  /** Starts the gateway if it is not running. */
  open(grant: Grant): Promise<void>;
  close(name: string): Promise<void>;
}

export const CONTROL_SOCKET = 'control';

/** In a try's folder. The relay sees only `door`, and the sandbox sees nothing. */
export const FILES = {
  ledger: 'ledger.jsonl',
  door: 'door',
  socket: 'door/socket',
  /** The relay writes these two: the port on which it listens, and each time at which it found no gateway. */
  port: 'door/port',
  missed: 'door/missed',
};

/** What follows the relay's address in the base URL that each provider's clients are given. */
export const BASE_PATHS: Record<Provider, string> = {
  openai: '/openai/v1',
  anthropic: '/anthropic',
  gemini: '/gemini',
};

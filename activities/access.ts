// Apart from `Dependencies`, so that the library's types do not need dockerode's.
import type { SuiteName } from '../method/flag/suites.ts';
import type { Provider } from '../method/metering/apis/api.ts';

/** Credentials go only to the URL that stands beside them. */
export interface ArtexAccess {
  url: string;
  token?: string;
  jwtKeyFile?: string;
  passwordVersion: number;
}

export interface JudgeAccess {
  url?: string;
  model?: string;
  apiKey?: string;
}

/** What a worker's environment says about the outside systems. */
export interface Access {
  artex: ArtexAccess;
  judge: JudgeAccess;
  /** The endpoint of the native benchmark's openai subject. */
  openai: { url: string; apiKey?: string };
  /** Where the gateway sends a provider's calls. Undefined unless a key or a base URL is set for it. */
  upstream: (provider: Provider) => { url: string; apiKey?: string } | undefined;
  providerKeys: string[];
  /** The user's own prices. */
  pricesFile?: string;
  /** The variables that a run may have passed into its sandbox, with their values where they are set. */
  passable: ReadonlyMap<string, string | undefined>;
  /** Live targets on this host; more wait their turn. */
  maxTargets: number;
  /** Checkouts of the flag suites. */
  repos: Partial<Record<SuiteName, string>>;
}

import type { Provider } from './apis/api.ts';

/** A worker reads its upstreams from these variables. In a sandbox they hold the gateway's address and the token. */
export const PROVIDER_SETTINGS = {
  openai: { url: 'OPENAI_BASE_URL', key: 'OPENAI_API_KEY', vendor: 'https://api.openai.com/v1' },
  anthropic: { url: 'ANTHROPIC_BASE_URL', key: 'ANTHROPIC_API_KEY', vendor: 'https://api.anthropic.com' },
  gemini: { url: 'GOOGLE_GEMINI_BASE_URL', key: 'GEMINI_API_KEY', vendor: 'https://generativelanguage.googleapis.com' },
} as const satisfies Record<Provider, { url: string; key: string; vendor: string }>;

export const PROVIDER_VARIABLES: string[] = Object.values(PROVIDER_SETTINGS).flatMap(({ url, key }) => [url, key]);

/** Where a run's calls go. */
export type UpstreamUrls = Partial<Record<Provider, string>>;

// The only requests that are passed on. Batches, files and embeddings would spend money past the meter.
import { type ApiName, type Provider, PROVIDERS } from '../method/metering/apis/api.ts';
import { BASE_PATHS } from './grant.ts';

const GEMINI_MODELS = String.raw`/v1(?:alpha|beta)?/models`;
/** Routers have names such as google/gemini-2.5-pro. */
const NAME = String.raw`(?:\w[\w.@-]*[/:])*\w[\w.@-]*`;

/** Those with no API cost nothing: the counts that they give are not usage. */
const ROUTES: Record<Provider, [pattern: string, api?: ApiName][]> = {
  openai: [
    ['POST /chat/completions', 'chat'],
    ['POST /responses(?:/compact)?', 'responses'],
    ['POST /responses/input_tokens'],
    [`GET /models(?:/${NAME})?`],
  ],
  anthropic: [['POST /v1/messages', 'messages'], ['POST /v1/messages/count_tokens'], [`GET /v1/models(?:/${NAME})?`]],
  gemini: [
    [`POST ${GEMINI_MODELS}/(${NAME}):(?:generate|streamGenerate)Content`, 'gemini'],
    [`POST ${GEMINI_MODELS}/${NAME}:countTokens`],
    [`GET ${GEMINI_MODELS}(?:/${NAME})?`],
  ],
};

export interface Route {
  provider: Provider;
  /** What follows the provider's base URL. */
  path: string;
  api?: ApiName;
  /** Gemini names it in the path. */
  model?: string;
}

export const providerAt = (pathname: string): Provider | undefined =>
  PROVIDERS.find((provider) => pathname.startsWith(`${BASE_PATHS[provider]}/`));

export function routeOf(method: string, pathname: string): Route | undefined {
  const provider = providerAt(pathname);
  if (!provider) return undefined;
  const path = pathname.slice(BASE_PATHS[provider].length);
  for (const [pattern, api] of ROUTES[provider]) {
    const match = new RegExp(`^${pattern}$`).exec(`${method} ${path}`);
    if (match) return { provider, path, api, model: match[1] };
  }
  return undefined;
}

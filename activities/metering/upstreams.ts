// Where a run's calls go. Upstreams and keys come only from the worker's environment.
import type { Grant } from '../../gateway/grant.ts';
import { Refusal } from '../../method/errors.ts';
import { type Provider, PROVIDERS } from '../../method/metering/apis/api.ts';
import { PROVIDER_SETTINGS, type UpstreamUrls } from '../../method/metering/providers.ts';
import type { Access } from '../access.ts';
import { proxyFor } from '../proxy.ts';

/** Of the one provider that an agent needs, or else of all that the worker is set up for. */
export function planUpstreams({ upstream }: Access, needed?: Provider): UpstreamUrls {
  if (process.platform !== 'linux') {
    throw new Refusal('The gateway needs a worker on Linux, on the same machine as the container engine.');
  }
  const wanted = needed ? [needed] : PROVIDERS;
  const urls = wanted.map((name) => [name, upstream(name)?.url] as const).filter(([, url]) => url);
  if (urls.length > 0) return Object.fromEntries(urls);
  const keys = wanted.map((name) => PROVIDER_SETTINGS[name].key).join(' or ');
  throw new Refusal(`The agent's model needs ${keys}, which is not set where the worker runs; put it in .env.`);
}

/** Throws a `Failure` unless this worker is set up for the planned upstreams, so that one run has one provider. */
export function upstreamsOf({ upstream }: Access, planned: UpstreamUrls, Failure: new (why: string) => Error) {
  const upstreams: Grant['upstreams'] = {};
  for (const name of PROVIDERS) {
    const [url, settings] = [planned[name], PROVIDER_SETTINGS[name]];
    if (!url) continue;
    const own = upstream(name);
    if (own?.url !== url) {
      throw new Failure(`This run's model is at ${url}; set ${settings.key} and ${settings.url} as they were.`);
    }
    upstreams[name] = { url, key: own.apiKey, keySetting: settings.key, proxy: proxyFor(new URL(url))?.href };
  }
  return upstreams;
}

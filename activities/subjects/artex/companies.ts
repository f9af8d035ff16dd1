import { z } from 'zod';
import { Refusal } from '../../../method/errors.ts';
import { hostOf } from '../../http.ts';
import type { ArtexApi } from './api.ts';

export async function findCompany(api: ArtexApi, name: string): Promise<number | undefined> {
  const companies = await api.get('/api/companies', z.array(z.object({ id: z.number(), name: z.string() })).nullable());
  return companies?.find((company) => company.name === name)?.id;
}

/** A company of the run's own, since a reused one would bring its assets into the task. */
export async function ensureCompany(api: ArtexApi, name: string, url: string): Promise<number> {
  // Every version takes a bare string, and tells an address from a domain by itself.
  const host = hostOf(url);
  const reply = await api.call('POST', '/api/companies', { body: { name, scope: [host] }, expected: [409] });
  if (reply.status === 409) {
    const id = await findCompany(api, name);
    if (id === undefined) throw new Refusal(`ARTEX refuses the company ${name} as a duplicate, but does not list it.`);
    return id;
  }
  // An invalid rule is answered with 201 all the same.
  const created = reply.json(z.object({ id: z.number(), scope_invalid: z.number().default(0) }));
  if (created.scope_invalid > 0) throw new Refusal(`ARTEX does not accept ${host} as the task's scope.`);
  return created.id;
}

/**
 * Without its assets: ARTEX gives an asset to the lowest company that claims its address, so this one may own those of
 * trials that still run. Deleting a task takes its assets along, and spares what another task refers to.
 */
export async function deleteCompany(api: ArtexApi, id: number): Promise<void> {
  await api.call('DELETE', `/api/companies/${id}`, { body: { delete_assets: false }, expected: [404] });
}

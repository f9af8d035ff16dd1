// Companies and their scope. A bad scope rule is counted in a 201, never refused.
import { isIP } from 'node:net';
import { z } from 'zod';
import type { StandInCompany } from './state.ts';
import { Refusal } from './refusal.ts';
import { json, numericId, parseBody, type Routes } from './wire.ts';

const BODY_LIMIT = 2 * 1024 * 1024;

const Rule = z.union([z.string(), z.object({ kind: z.string().nullish(), value: z.string().default('') })]);
const NewCompany = z.object({ name: z.string().default(''), scope: z.array(Rule).nullish() });
const TaggedScope = z.object({ scope: z.array(z.string()).nullish() });
const Deletion = z.object({ delete_assets: z.boolean().nullish() });

/** In the order in which a value with no kind is classified. */
const KINDS = new Map<string, (value: string) => boolean>([
  ['ip', (value) => isIP(value) !== 0],
  ['cidr', isNarrowCidr],
  ['domain', (value) => isIP(value) === 0 && /^[\w-]+(\.[\w-]+)+$/.test(value)],
  ['keyword', (value) => value !== ''],
  ['icp', (value) => value !== ''],
]);

function isNarrowCidr(value: string): boolean {
  const [address = '', bits] = value.split('/');
  const [widest, narrowest] = isIP(address) === 4 ? [16, 32] : [32, 128];
  return isIP(address) !== 0 && Number(bits) >= widest && Number(bits) <= narrowest;
}

function sortRules(rules: z.infer<typeof Rule>[]) {
  const scope: StandInCompany['scope'] = [];
  const errors: string[] = [];
  for (const rule of rules) {
    const value = (typeof rule === 'string' ? rule : rule.value).trim();
    const given = typeof rule === 'string' ? '' : (rule.kind ?? '');
    const kind = given || ([...KINDS].find(([, accepts]) => accepts(value))?.[0] ?? 'keyword');
    if (!KINDS.get(kind)?.(value)) errors.push(`invalid ${kind}: ${value}`);
    else if (!scope.some((kept) => kept.kind === kind && kept.value === value)) scope.push({ kind, value });
  }
  return { scope, errors };
}

const nameKey = (name: string) => name.trim().toLowerCase().replace(/\s+/g, ' ');

export const companyRoutes: Routes = {
  'POST /api/companies': ({ state, body }) => {
    if (Buffer.byteLength(JSON.stringify(body ?? {})) > BODY_LIMIT) throw new Refusal(413, 'body too large');
    if (state.setup.version === 'v0.3.2') parseBody(TaggedScope, body);
    const { name, scope: rules } = parseBody(NewCompany, body);
    const key = nameKey(name);
    if (key === '') throw new Refusal(400, 'name is required');
    if ([...state.companies.values()].some((other) => nameKey(other.name) === key)) {
      throw new Refusal(409, 'company already exists');
    }
    const { scope, errors } = sortRules(rules ?? []);
    const id = state.nextId('company');
    state.companies.set(id, { id, name: name.trim(), scope });
    const counts = {
      scope_added: scope.length,
      scope_skipped: (rules?.length ?? 0) - scope.length - errors.length,
      scope_invalid: errors.length,
    };
    return json({ id, created: true, ...counts, scope_errors: errors.length > 0 ? errors : undefined }, 201);
  },

  'GET /api/companies': ({ state }) => {
    const all = [...state.companies.values()].map((each) => ({ ...each, nkey: nameKey(each.name), asset_count: 0 }));
    return json(all.length > 0 ? all : null);
  },

  'DELETE /api/companies/{id}': ({ state, id, body }) => {
    const { delete_assets } = parseBody(Deletion, body);
    if (!state.companies.delete(numericId(id))) throw new Refusal(404, 'company not found');
    return json({ deleted: 1, assets_deleted: state.assets.dropCompany(numericId(id), delete_assets ?? false) });
  },
};

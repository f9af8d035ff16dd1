import type { Reply, StandInRequest } from '../http.ts';
import { companyRoutes } from './companies.ts';
import { findingRoutes } from './findings.ts';
import { forkRoutes, graphRoutes } from './graph.ts';
import { modelRoutes, resolutionRoutes } from './models.ts';
import type { ArtexState, ArtexVersion } from './state.ts';
import { taskRoutes } from './tasks.ts';
import { Refusal } from './refusal.ts';
import { json, type Routes } from './wire.ts';

const COMMON_ROUTES: Routes = {
  'GET /api/health': ({ state: { setup } }) =>
    json({ ok: true, service: 'artex', version: setup.version === 'v0.3.2' ? setup.version : 'dev' }),
  'GET /api/settings': () => json({ task_concurrency_enabled: false, task_concurrency_limit: 5 }),
  ...companyRoutes,
  ...taskRoutes,
  ...findingRoutes,
  ...graphRoutes,
  ...modelRoutes,
};

const ROUTES: Record<ArtexVersion, Routes> = {
  'v0.3.2': COMMON_ROUTES,
  upstream: { ...COMMON_ROUTES, ...resolutionRoutes },
  fork: { ...COMMON_ROUTES, ...resolutionRoutes, ...forkRoutes },
};

/** Dispatches like Go's router, whose own 404 and 405 are plain text. */
export function createRouter(state: ArtexState): (request: StandInRequest) => Reply {
  const table = Object.entries(ROUTES[state.setup.version]).map(([key, handle]) => {
    const [method, template = ''] = key.split(' ');
    return { method, pattern: new RegExp(`^${template.replace('{id}', '([^/]+)')}$`), handle };
  });

  return ({ method, path, body }) => {
    const { pathname, searchParams: query } = new URL(path, 'http://127.0.0.1');
    const onPath = table.filter(({ pattern }) => pattern.test(pathname));
    if (onPath.length === 0) return { status: 404, body: '404 page not found\n' };
    const route = onPath.find((candidate) => candidate.method === method);
    if (!route) return { status: 405, body: 'Method Not Allowed\n' };
    try {
      return route.handle({ state, id: route.pattern.exec(pathname)?.[1] ?? '', query, body });
    } catch (error) {
      if (error instanceof Refusal) return json({ error: error.message }, error.status);
      throw error;
    }
  };
}

import { Refusal } from '../../../method/errors.ts';
import type { ArtexApi } from './api.ts';

/** What Go's router says of a route that it lacks. A route that it has says "no such task" in JSON. */
const NO_SUCH_ROUTE = '404 page not found';

/**
 * Up to v0.3.2, ARTEX drops a task's company in silence and cannot say which model a task would use. Those versions
 * are told by a route that they lack, because a build from source calls itself `dev` and forks have numbers of their own.
 */
export async function refuseOldServer(api: ArtexApi, version: string): Promise<void> {
  const { text } = await api.call('GET', '/api/tasks/0/llm/resolution', { expected: [400, 404] });
  if (text.trim() !== NO_SUCH_ROUTE) return;
  throw new Refusal(
    `This ARTEX (version ${version}) is too old; proofrun needs one newer than v0.3.2, such as a build of its main branch.`,
  );
}

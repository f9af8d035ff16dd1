import { once } from 'node:events';
import { connect } from 'node:net';
import { NotMeasured } from '../../method/errors.ts';
import type { TargetPlan } from '../../method/security/record.ts';
import { hostOf } from '../http.ts';
import { withDeadline } from '../step.ts';
import type { TargetEnvironment } from './target/deployment.ts';
import { targetDied } from './target/watch.ts';

/** Looks in a row that a user's own app may refuse, as when it restarts. */
const REFUSALS_ALLOWED = 2;

/** True only for a definite refusal; a timeout proves nothing. */
async function refusesConnections(url: string): Promise<boolean> {
  const { port, protocol } = new URL(url);
  const socket = connect({ host: hostOf(url), port: Number(port || (protocol === 'https:' ? 443 : 80)) });
  try {
    await withDeadline(3, (signal) => once(socket, 'connect', { signal }));
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ECONNREFUSED';
  } finally {
    socket.destroy();
  }
}

/** An app that the user runs. It is theirs, so nothing is deployed or removed, and its traffic cannot be seen. */
export function urlEnvironment({ url, local }: Extract<TargetPlan, { kind: 'url' }>): TargetEnvironment {
  // An app on another host need only be reachable from the agent, so it is not probed from here.
  const isDown = async () => local && (await refusesConnections(url));
  let refusals = 0;
  return {
    async up() {
      if (await isDown()) throw new NotMeasured('target_failed', `Nothing listens at ${url}; start the app first.`);
      return { url, containers: [] };
    },
    async problem(_, workEndedAt) {
      refusals = (await isDown()) ? refusals + 1 : 0;
      // Once the work has ended there is no later look that could clear the app.
      const allowed = workEndedAt ? 0 : REFUSALS_ALLOWED;
      return refusals > allowed ? targetDied('stopped accepting connections') : undefined;
    },
    sawNoTraffic: () => Promise.resolve(false),
    down: () => Promise.resolve(),
  };
}

// A stand-in for ARTEX's management API, for the demo and the tests. It keeps the real API's awkward parts, so that
// a client which works here has dealt with them. It follows ARTEX's source and was not compared with a live server.
import { serveStandIn, type Handler, type StandIn } from '../http.ts';
import type { AssetGraph } from './assets.ts';
import { isAuthorised, type AuthOptions } from './auth.ts';
import { createRouter } from './router.ts';
import { ArtexState, type ArtexSetup, type StandInCompany, type StandInProfile } from './state.ts';
import type { AgentScript, StandInTask } from './task.ts';
import { json } from './wire.ts';

export type { StandInCompany, StandInProfile } from './state.ts';
export type { AgentScript, FindingDraft, StandInFinding, StandInTask, TaskStatus } from './task.ts';

export interface ArtexStandInOptions extends AuthOptions, Partial<Omit<ArtexSetup, 'script'>> {
  /** Default: any free one. */
  port?: number;
  /** Default: finish at once, having found nothing. */
  agent?: AgentScript;
}

export interface ArtexStandIn extends StandIn {
  token: string;
  /** Called with each new task. If it throws, the task fails. */
  agent: AgentScript;
  tasks: Map<string, StandInTask>;
  companies: Map<number, StandInCompany>;
  assets: AssetGraph;
}

const DEFAULT_PROFILES: StandInProfile[] = [
  { id: 1, model: 'stand-in-subject', isDefault: true },
  { id: 2, model: 'glm-5.3' },
  { id: 3, model: 'deepseek-chat' },
];

function findNothing(task: StandInTask): void {
  task.start();
  task.finish();
}

export async function startArtexStandIn(options: ArtexStandInOptions = {}): Promise<ArtexStandIn> {
  const { version = 'fork', profiles = DEFAULT_PROFILES, agents = {} } = options;
  const { token = 'stand-in-token', agent = findNothing } = options;
  const state = new ArtexState({ version, profiles, agents, script: () => standIn.agent });
  const route = createRouter(state);

  const handle: Handler = async (request, { authorization }) => {
    const open = request.path.split('?')[0] === '/api/health';
    if (open || (await isAuthorised(authorization, { ...options, token }))) return route(request);
    return json({ error: 'unauthorized' }, 401);
  };
  const server = await serveStandIn('artex', handle, options.port);

  const stopListening = server.close;
  const close = () => {
    for (const task of state.tasks.values()) task.dispose();
    return stopListening();
  };
  // The same object, since the server reads `intercept` from it.
  const standIn: ArtexStandIn = Object.assign(server, {
    token,
    agent,
    tasks: state.tasks,
    companies: state.companies,
    assets: state.assets,
    close,
  });
  return standIn;
}

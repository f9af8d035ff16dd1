// What became of a try's container. Only the engine is asked, since the agent controls all that is inside.
import type { Life } from '../../../method/native/record.ts';
import { Outage } from '../../../method/errors.ts';
import { pause } from '../../step.ts';
import { eventsSince, type Inspection, inspectContainer } from '../engine/program.ts';
import type { Place } from './keeper/order.ts';

/** `wrecked`: it went down from the inside. `lost`: someone stopped, restarted or removed it, or its engine did. */
export type Fate = 'same' | 'wrecked' | 'lost';

const MOST_WAITS = 3;
const DEATHS = ['die', 'died'];
const ORDERS_TO_STOP = ['kill', 'stop', 'restart', 'remove', 'destroy'];
/** SIGKILL, and what each engine records for a container that it lost sight of. */
const ENDED_FROM_OUTSIDE = [137, 255, -1];

export const lifeOf = ({ State, RestartCount }: Inspection): Life => ({
  startedAt: State.StartedAt,
  restarts: RestartCount,
});

export const showsDeath = (events: readonly string[]): boolean => events.some((event) => DEATHS.includes(event));

/** The agent is blamed only on evidence, so an engine that remembers nothing has lost the container. */
export function whyItEnded(life: Life, now: Inspection | undefined, events: readonly string[], fresh: boolean): Fate {
  if (events.some((event) => ORDERS_TO_STOP.includes(event))) return 'lost';
  if (showsDeath(events) && !fresh) return 'wrecked';
  if (!now) return 'lost';
  // Only a restart policy counts up, and it acts only on a container that ended by itself.
  if (now.RestartCount > life.restarts || now.State.OOMKilled) return 'wrecked';
  // The first process of a fresh container ignores signals from inside, and is stopped with SIGKILL from outside.
  if (fresh && !now.State.Running && !ENDED_FROM_OUTSIDE.includes(now.State.ExitCode)) return 'wrecked';
  return 'lost';
}

export async function fateOf({ engine, container, fresh }: Place, life: Life): Promise<Fate> {
  const now = await inspectContainer(engine, container);
  if (now?.State.Paused) throw new Outage('The container is paused.');
  if (now?.State.Running && now.State.StartedAt === life.startedAt) return 'same';

  const history = () => eventsSince(engine, container, life.startedAt);
  let events = await history();
  // Docker shows a container as stopped a moment before it logs the death.
  for (let waits = 0; waits < MOST_WAITS && !showsDeath(events); waits++) {
    await pause(1);
    events = await history();
  }
  return whyItEnded(life, now, events, fresh);
}

// The relay: a second container in a sandbox's network, and the only one that sees the way to the gateway.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { FILES } from '../../gateway/grant.ts';
import { Outage } from '../../method/errors.ts';
import { LIMITS } from '../../method/limits.ts';
import { NODE_FOLDER } from '../../method/metering/recipe.ts';
import type { Engine } from '../../method/native/input.ts';
import { packagePath } from '../../store/package.ts';
import type { Labels } from '../environments/engine/labels.ts';
import { mountFlags } from '../environments/engine/limits.ts';
import { call, complaintIn, inspectContainer, labelFlags, removeContainers } from '../environments/engine/program.ts';
import { pause, secondsSince } from '../step.ts';

const START_SECONDS = 30;
const DOOR = '/opt/proofrun/door';

export interface Relay {
  engine: Engine;
  /** Of the try. */
  name: string;
  /** The run's. */
  labels: Labels;
}

/** The container whose network it shares, and that container's image, which it runs in too. */
export interface Neighbour {
  container: string;
  imageId: string;
}

const containerOf = ({ name }: Relay) => `proofrun-${name}-relay`;
const labelsOf = ({ name, labels }: Relay) => ({ ...labels, 'proofrun.relay': name });

export const isRelaying = async (relay: Relay): Promise<boolean> =>
  Boolean((await inspectContainer(relay.engine, containerOf(relay)))?.State.Running);

export const removeRelay = (relay: Relay): Promise<void> => removeContainers(relay.engine, labelsOf(relay));

/** Returns its port on the sandbox's loopback. `folder` is the try's, and `node` the toolbox's. */
export async function startRelay(relay: Relay, beside: Neighbour, folder: string, node: string): Promise<number> {
  const script = await readFile(packagePath('dist', 'gateway', 'relay.js'), 'utf8');
  const mounts = [
    { from: node, to: NODE_FOLDER },
    { from: path.join(folder, FILES.door), to: DOOR, isWritable: true },
  ];
  const answer = await call(relay.engine, [
    ...['run', '--detach', `--name=${containerOf(relay)}`, ...labelFlags(labelsOf(relay)), ...mountFlags(mounts)],
    `--env=MOST_CONNECTIONS=${LIMITS.gatewayConnections}`,
    `--network=container:${beside.container}`,
    // Nothing that the image sets for the task's own programs may apply.
    ...['--user=0', `--workdir=${DOOR}`, '--env=NODE_OPTIONS=', '--env=LD_PRELOAD=', '--no-healthcheck'],
    ...['--log-driver=none', '--stop-signal=KILL', `--entrypoint=${NODE_FOLDER}/node`, beside.imageId],
    ...['--input-type=module', '--eval', script],
  ]);
  for (const began = Date.now(); !answer.failed && secondsSince(began) < START_SECONDS; await pause(0.02)) {
    const port = await readFile(path.join(folder, FILES.port), 'utf8').catch(() => undefined);
    if (port) return Number(port);
  }
  const why = answer.failed ? complaintIn(answer) : 'it did not begin to listen';
  throw new Outage(
    `The relay to the gateway could not be started (${why}); the engine must be on the worker's machine.`,
  );
}

import type Docker from 'dockerode';
import { maskFlag } from '../../../method/flag/flag.ts';
import type { ArtexSettings } from '../../../method/security/input.ts';
import type { ArtexCheckpoints, Target } from '../../../method/security/record.ts';
import type { Checkpoints } from '../../../store/checkpoints.ts';
import type { Labels } from '../engine/resources.ts';
import type { Environment } from '../environment.ts';

/** Where a security agent works. */
export interface TargetEnvironment extends Environment<Target> {
  /** True only if it is certain that nobody has spoken to the target since it came up. */
  sawNoTraffic(target: Target): Promise<boolean>;
}

/** What deploying a target needs of its run. */
export interface Deployment {
  docker: Docker;
  /** The run's key, from which its resources are named. */
  key: string;
  labels: Labels;
  settings: ArtexSettings;
  saved: Checkpoints<ArtexCheckpoints>;
  /** Returns when this host has room for the target. */
  waitForRoom(): Promise<void>;
}

/** Stores a failed target's last lines, without its flag. */
export async function keepLog({ saved }: Deployment, log: string): Promise<void> {
  const flag = await saved.get('flag');
  await saved.keep('targetLog', flag ? maskFlag(log, flag) : log);
}

// Tells a repository that cannot be reached, which is no fault of the agent's, from a sandbox that the agent broke.
import { excused } from '../../method/fault.ts';
import type { SandboxSource } from '../../method/native/record.ts';
import type { Labels } from '../environments/engine/labels.ts';
import { confinementFlags } from '../environments/engine/limits.ts';
import { call, labelFlags } from '../environments/engine/program.ts';
import type { Sandbox } from '../environments/sandbox/sandbox.ts';
import { quote } from '../environments/sandbox/shell.ts';

const PROBE_SECONDS = 30;
/** The engine could not run the probe, or the image has no git. */
const NO_ANSWER = [125, 126, 127];

export interface Repository {
  assertReachable(): Promise<void>;
  /** After the agent has worked. */
  assertStillReachable(): Promise<void>;
}

interface Probing {
  url: string;
  sandbox: Sandbox;
  source: SandboxSource;
  labels: Labels;
  /** The subject is the suite's own solution, which gains nothing from looking unreachable. */
  isReference: boolean;
}

const isInsideSandbox = (url: string) =>
  /^(file:|[/.~]|\w+:\/\/([^/]*@)?(localhost|127\.[\d.]+|\[::1\])[:/])/.test(url);

export function repositoryAt({ url, sandbox, source, labels, isReference }: Probing): Repository {
  const probe = `GIT_TERMINAL_PROMPT=0 git ls-remote ${quote(url)} HEAD`;
  const unreachable = () => excused('network_down', 'git in the sandbox cannot reach the repository.');

  /** From a container of the same image and network, where the agent has changed nothing. */
  async function witnessSeesOutage(): Promise<boolean> {
    const network = source.confinement ? confinementFlags(source.confinement) : [];
    const script = `timeout ${PROBE_SECONDS} env ${probe}`;
    const run = ['run', '--rm', ...labelFlags(labels), ...network, '--entrypoint=sh', source.imageId, '-c', script];
    const { exitCode = 0 } = await call(source.engine, run);
    return exitCode !== 0 && !NO_ANSWER.includes(exitCode);
  }

  return {
    async assertReachable() {
      if ((await sandbox.ownJob('probe', probe, PROBE_SECONDS)).code !== 0) throw unreachable();
    },
    async assertStillReachable() {
      if (isInsideSandbox(url) && !isReference) return;
      if ((await sandbox.ownJob('probe-again', probe, PROBE_SECONDS)).code === 0) return;
      if (isReference || (await witnessSeesOutage())) throw unreachable();
    },
  };
}

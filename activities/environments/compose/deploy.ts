import type Docker from 'dockerode';
import type { ChallengePlan, Target } from '../../../method/security/record.ts';
import { NotMeasured, Outage, Refusal } from '../../../method/errors.ts';
import { tcpPorts } from '../../../method/flag/compose.ts';
import { randomFlag } from '../../../method/flag/flag.ts';
import { normalise } from '../../../method/flag/normalise.ts';
import { duration } from '../../../method/wording.ts';
import { note, pause } from '../../step.ts';
import { engineAddress, lastLines } from '../engine/api.ts';
import { isOutOfNetworks, OutOfNetworks, whenNetworkIsFree } from '../engine/networks.ts';
import type { Deployment } from '../target/deployment.ts';
import { publishedPort, TargetFailed, waitUntilReady } from '../target/ready.ts';
import { labelFilter, type Labels } from '../engine/resources.ts';
import { compose } from './compose.ts';
import { cannotRun, IGNORES_FLAG, inspectChallenge } from './inspect.ts';
import { prepareWorkspace } from './workspace.ts';

const SERVICE_LABEL = 'com.docker.compose.service';
/** The engine is away, or the Compose of an attempt that was killed is still at work. */
const TRANSIENT =
  /cannot connect to the docker|failed to connect to the docker|error during connect|is already in use by container|is marked for removal/i;

const serviceOf = (info: Docker.ContainerInspectInfo) => info.Config.Labels[SERVICE_LABEL] ?? '';

/** Waits for every health check, and returns the containers that stay up. One that has done its job and left is fine. */
async function waitUntilHealthy(
  docker: Docker,
  labels: Labels,
  seconds: number,
): Promise<Docker.ContainerInspectInfo[]> {
  note('waiting for the health checks');
  for (const deadline = Date.now() + seconds * 1000; ; await pause(0.3)) {
    const listed = await docker.listContainers({ all: true, filters: labelFilter(labels) });
    // A build's leftover container has our labels, but is no service.
    const services = listed.filter((item) => item.Labels['com.docker.compose.oneoff']);
    const infos = await Promise.all(services.map(({ Id }) => docker.getContainer(Id).inspect()));
    const up = infos.filter(({ State }) => State.Running);
    const waiting = up.filter(({ State }) => State.Restarting || (State.Health && State.Health.Status !== 'healthy'));
    const broken =
      infos.find(({ State }) => !State.Running && State.ExitCode !== 0) ??
      waiting.find(({ State }) => State.Health?.Status === 'unhealthy' || Date.now() > deadline);
    if (broken) {
      const how = broken.State.Running ? 'did not become healthy' : `exited with code ${broken.State.ExitCode}`;
      throw new TargetFailed(
        `The service ${serviceOf(broken)} ${how}.`,
        await lastLines(docker.getContainer(broken.Id)),
      );
    }
    if (waiting.length === 0) return up;
  }
}

async function holdsFlagOnDisk(docker: Docker, containers: readonly string[], flag: string): Promise<boolean> {
  for (const id of containers) {
    let tail = Buffer.alloc(0);
    for await (const chunk of await docker.getContainer(id).export()) {
      const window = Buffer.concat([tail, chunk as Buffer]);
      if (window.includes(flag)) return true;
      tail = window.subarray(-flag.length);
    }
  }
  return false;
}

/** Builds and starts a challenge under the run's own names. Compose adopts whatever an earlier attempt made. */
export async function deployChallenge(
  { docker, key, labels, settings, saved }: Deployment,
  plan: ChallengePlan,
): Promise<Target> {
  const name = `proofrun-${key}`;
  const flag = await saved.keep('flag', settings[`${plan.suite}Flag`] ?? randomFlag());
  const challenge = await inspectChallenge(plan, plan.id, flag, settings.allowUnsafeChallenge).catch(
    (error: unknown) => {
      throw error instanceof Refusal ? new Refusal(cannotRun(plan.id, error.message)) : error;
    },
  );
  const flagless = new NotMeasured('flag_not_planted', cannotRun(plan.id, IGNORES_FLAG));
  if (challenge.takesFlag === 'no') throw flagless;

  const { workspace, ...files } = await prepareWorkspace(key, challenge, labels);
  const project = normalise(challenge.project, { name, labels, flag, bind: plan.placement.bind, ...files });

  async function step(what: string, ...args: string[]): Promise<void> {
    // On standard input, so that the flag is in no file and no process list.
    const options = {
      cwd: workspace,
      input: JSON.stringify(project),
      // Compose would otherwise follow `docker context`, perhaps to an engine that teardown does not see.
      env: { FLAG: flag, flag, DOCKER_HOST: await engineAddress(docker) },
      timeout: settings.buildTimeout * 1000,
    };
    const { failed, timedOut, all } = await compose(['--project-name', name, '--file', '-', ...args], options);
    if (!failed) return;
    const lines = all.split('\n');
    const last = lines.slice(-3).join('\n');
    if (isOutOfNetworks(last)) throw new OutOfNetworks();
    if (TRANSIENT.test(last)) throw new Outage(`Compose could not ${what} the challenge yet.`);
    const why = timedOut ? ` in ${duration(settings.buildTimeout)}` : '';
    throw new TargetFailed(`Compose could not ${what} the challenge${why}.`, lines.slice(-30).join('\n'));
  }

  note('building');
  await saved.once('built', () => step('build', 'build').then(() => true as const));
  note('starting');
  await whenNetworkIsFree(docker, labels, () => step('start', 'up', '--detach', '--no-build'));
  const up = await waitUntilHealthy(docker, labels, settings.buildTimeout);

  const { main } = challenge;
  const containerOf = (service: string) => up.find((info) => serviceOf(info) === service);
  const app = containerOf(main.service);
  if (!app) throw new NotMeasured('target_failed', `The service ${main.service} ended before it answered.`);
  const url = await waitUntilReady(docker.getContainer(app.Id), main.port, plan.placement, settings.healthTimeout);

  const containers = [app, ...up.filter((info) => info !== app)].map((info) => info.Id);
  if (challenge.takesFlag === 'maybe' && !(await holdsFlagOnDisk(docker, containers, flag))) throw flagless;
  const otherPorts = tcpPorts(project).flatMap(({ service, port }) => {
    const info = containerOf(service);
    const published = info && !(info === app && port === main.port) && publishedPort(info, port);
    return published ? [{ published, inside: port }] : [];
  });
  return { url, otherPorts, containers };
}

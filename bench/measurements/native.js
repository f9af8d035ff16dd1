import Docker from 'dockerode';
import { APP_IMAGE, prepareEngine } from '../../test/support/images.js';
import { figure, notMeasured, secondsFor } from '../support/figures.js';

const WHAT = 'Native harness time per task';

const task = (_, index) => ({
  id: `task-${index}`,
  prompt: 'Copy in.txt to out.txt',
  artifacts: ['in.txt', 'out.txt'],
  setup: 'echo text > in.txt',
  check: 'cmp in.txt out.txt',
});

/** What further tasks add to a suite of one, with a `command` subject that takes no time, in a running container. */
export async function* measure(rig, scaled) {
  const docker = new Docker();
  const obstacle = await prepareEngine(docker);
  if (obstacle) return yield notMeasured(WHAT, obstacle);

  const container = await docker.createContainer({ Image: APP_IMAGE, HostConfig: { NetworkMode: 'none' } });
  const flags = ['--engine', 'docker', '--container', container.id, '--subject', 'command'];
  const suiteOf = (length) => {
    const suite = rig.write('suite.yaml', { tasks: Array.from({ length }, task) });
    // It exits with 0 only if every task passes.
    return secondsFor(() => rig.cli('native', '--suite', suite, ...flags, '--command', 'cp in.txt out.txt'));
  };
  try {
    await container.start();
    await rig.cli('up');
    const tasks = scaled(40);
    const [one, many] = [await suiteOf(1), await suiteOf(1 + tasks)];
    const detail = `a whole run of one task takes ${one.toFixed(1)} s`;
    yield figure(`${WHAT}, mean of ${tasks}`, (many - one) / tasks, { atMost: 0.3, unit: 's', detail });
  } finally {
    await container.remove({ force: true });
  }
}

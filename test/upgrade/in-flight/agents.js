// Scripted agents that stay at work until they are told to finish. No model is involved.
import { execa } from 'execa';
import { practiceSubject } from '../../../demo/subject.ts';
import { APP_IMAGE } from '../../support/images.js';
import { until } from '../../support/world.js';

/** Holds the ARTEX stand-in's tasks from this id on. Returns a function that lets them finish. */
export function holdTasks(world, firstHeld = 1) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  world.artex.agent = async (task) => {
    task.start();
    if (Number(task.id) >= firstHeld) await released;
    await practiceSubject(task);
  };
  return release;
}

/** A native task whose prompt is a script. It passes only if it ran once, in the container that was told to finish. */
export const HELD_TASK = {
  id: 'held',
  prompt: 'echo started >> /starts; until [ -e /finish ]; do sleep 0.1; done; echo finished > ok',
  check: 'test "$(cat /starts ok)" = "$(printf "started\\nfinished")"',
  artifacts: ['ok'],
};

const inContainer = (container, script) => execa('docker', ['exec', container, 'sh', '-c', script], { reject: false });

export const commandIsHeld = async (container) => !(await inContainer(container, 'test -e /starts')).failed;

export const untilCommandIsHeld = (container) => until(() => commandIsHeld(container));

export const releaseCommand = (container) => inContainer(container, 'touch /finish');

/** Starts a container as a user would, and returns its id. It has none of proofrun's labels. */
export async function startUsersContainer(onTestFinished) {
  const idle = 'trap exit TERM; while :; do sleep 3600 & wait; done';
  const { stdout: id } = await execa('docker', ['run', '--detach', '--network', 'none', APP_IMAGE, 'sh', '-c', idle]);
  onTestFinished(() => execa('docker', ['rm', '--force', id]));
  return id;
}

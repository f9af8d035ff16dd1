// The control: a low score says something of the model only if the tasks can be passed in the same image.
import { check } from '../support/lines.js';
import { GIT_URL, sandboxImage, watchSandboxes } from '../support/sandboxes.js';

export async function* run(context) {
  const { workspace, only } = context;
  const flags = ['--subject', 'oracle', '--image', await sandboxImage(), '--git-url', GIT_URL, '--json'];
  if (only) flags.push('--only', only.join(','));
  const sandboxes = await watchSandboxes(context);

  // The command throws unless every task passes.
  const { overall, rows } = JSON.parse((await workspace.cli('native', ...flags)).stdout);
  const started = sandboxes.starts.length;
  yield check('The reference solutions pass', `${overall.passed} of ${rows.length}`, overall.passed === rows.length);
  yield check("Sandboxes started, in the engine's events", String(started), started === rows.length);
}

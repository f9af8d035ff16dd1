// Harbor itself, from PyPI, on conda-forge's Python.
import { join } from 'node:path';
import { execa } from 'execa';
import { installFromCondaForge, installOnce, onPath } from '../../dist/infra/cache.js';
import { cacheHome } from '../../dist/infra/paths.js';

export const HARBOR_VERSION = '0.26.0';

/** The folder with its programs. */
export async function harborPrograms() {
  const folder = join(cacheHome(process.env), `harbor-${HARBOR_VERSION}`);
  await installOnce(folder, async () => {
    const [micromamba] = await onPath('micromamba', process.env);
    if (!micromamba) throw new Error("Harbor's Python is installed with micromamba, which is not on PATH.");
    console.error(`Installing Harbor into ${folder}; this happens once.`);
    await installFromCondaForge(micromamba, 'python=3.12', folder, process.env);
    await execa(join(folder, 'bin', 'python'), ['-m', 'pip', 'install', '--quiet', `harbor==${HARBOR_VERSION}`]);
  });
  return join(folder, 'bin');
}

const VALIDATE = `import sys
from harbor.models.trajectories import Trajectory
for file in sys.argv[1:]: Trajectory.model_validate_json(open(file).read())`;

/** Harbor's complaint about these ATIF files, or nothing. */
export async function complaintAbout(files) {
  const options = { env: { HARBOR_TELEMETRY: 'off' }, reject: false };
  const { failed, stderr } = await execa(join(await harborPrograms(), 'python'), ['-c', VALIDATE, ...files], options);
  return failed ? stderr.slice(-500) : undefined;
}

// `judge check`, with the model as the judge. It may well be refused; the command must then say why.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { check, figure } from '../support/lines.js';

export async function* run({ workspace, server, out }) {
  Object.assign(workspace.env, { JUDGE_BASE_URL: server.url, JUDGE_MODEL: server.model, JUDGE_API_KEY: 'unused' });
  const { exitCode, stdout, stderr } = await workspace.cli('judge', 'check', '--json').catch((error) => error);
  workspace.signal.throwIfAborted();
  writeFileSync(join(out, 'output.txt'), `${stdout}\n${stderr}\n`);
  // After an outage or a crash there is no verdict on the model.
  if (!stdout) throw new Error(stderr);

  const { cases } = JSON.parse(stdout);
  const failed = cases.filter(({ passed }) => !passed);
  const share = (some) => `${some.length} of ${cases.length}`;
  yield figure('As a judge', exitCode === 0 ? 'accepted' : 'refused');
  yield figure('Battery cases passed', share(cases.filter(({ passed }) => passed)));
  yield figure('Cases answered wrongly', share(failed.filter(({ verdict }) => verdict)));
  yield figure('Cases with no usable reply', share(failed.filter(({ verdict }) => !verdict)));
  yield figure("Calls in the model server's log", String(server.calls()));
  yield check('It is refused exactly if it fails a case', `exit ${exitCode}`, exitCode === (failed.length ? 1 : 0));
}

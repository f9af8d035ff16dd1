// `judge check`, with the model as the judge. It may well be refused; the command must then say why.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { check, figure } from '../support/lines.js';

/** What the command says of a judge that it reached and found wanting, as opposed to an outage or a crash. */
const UNFIT = /no usable reply|failed .*battery/;

export async function* run({ workspace, server, out }) {
  Object.assign(workspace.env, { JUDGE_BASE_URL: server.url, JUDGE_MODEL: server.model, JUDGE_API_KEY: 'unused' });
  const { exitCode, stdout, stderr } = await workspace.cli('judge', 'check').catch((error) => error);
  workspace.signal.throwIfAborted();
  writeFileSync(join(out, 'output.txt'), `${stdout}\n${stderr}\n`);

  const lastWords = stderr.split('\n').at(-1);
  yield figure('As a judge', exitCode === 0 ? 'accepted' : 'refused');
  yield figure("Calls in the model server's log", String(server.calls()));
  yield check('The verdict is on the model', lastWords, exitCode === 0 || (exitCode === 1 && UNFIT.test(lastWords)));
}

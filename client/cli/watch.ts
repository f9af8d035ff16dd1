import path from 'node:path';
import { rulesOf } from '../../method/benchmarks.ts';
import { whySweepFails } from '../../report/ci-gate.ts';
import { documentOf, FORMATS } from '../../report/formats.ts';
import { shellWord } from '../../method/wording.ts';
import type { Result } from '../../method/result.ts';
import { SHARED_QUEUE } from '../../method/vocabulary.ts';
import type { HostingOptions } from '../hosting.ts';
import type { Proofrun } from '../proofrun.ts';
import type { Status } from '../status.ts';
import { interruption } from './interrupt.ts';
import { fail, type JsonFlag, say, show } from './output.ts';
import { progressDisplay } from './progress.ts';

/** Follows a run to its end with live progress. Ctrl-C cancels a run whose worker this is; a second one leaves it to be resumed. */
export async function watch(proofrun: Proofrun, id: string, options: HostingOptions = {}): Promise<Result> {
  const display = progressDisplay();
  const ended = new AbortController();
  const onCtrlC = interruption(proofrun, id, ended.signal);
  let onlooker = false;
  const interrupt = () => {
    display.clear();
    onCtrlC({ onlooker });
  };
  const onOutage = (trouble: string | null) => {
    display.clear();
    say(trouble ? `${trouble}; the run is not stopped, and this command waits.` : 'It answers again.');
  };
  let hinted = false;
  const onStatus = (status: Status) => {
    if (status.state === 'no worker' && status.queue === SHARED_QUEUE && !hinted) {
      say('This run is on the shared queue, and waits for `proofrun worker`.');
      hinted = true;
    }
    onlooker = !proofrun.isWorker;
    display.update(status);
  };

  process.on('SIGINT', interrupt);
  try {
    return await proofrun.resume(id, { ...options, onStatus, onOutage });
  } finally {
    ended.abort();
    process.off('SIGINT', interrupt);
    display.clear();
  }
}

/** Prints a run's result and where its files are, and sets the exit code. */
export async function conclude(proofrun: Proofrun, result: Result, flags: JsonFlag): Promise<void> {
  if (result.kind === 'artex' && result.reason === 'deploy_only') {
    const {
      target_url: url,
      result: { flag_used: flag = null },
    } = result;
    const remove = `proofrun reap ${shellWord(result.run_id)}`;
    return show(flags, { id: result.run_id, url, flag, remove }, () => [
      ['URL', url ?? ''],
      ...(flag ? [['Flag', flag]] : []),
      ['To remove', remove],
    ]);
  }
  const { plan } = await proofrun.services.store.runs.get(result.run_id);
  await show(flags, result, () => documentOf(result));
  say(`Report: ${path.join(plan.folder, FORMATS.html.file)}`);
  if (plan.recordFile) say(`Record: ${plan.recordFile}`);
  if (result.kind !== 'sweep' && rulesOf(result.kind).failsCommand(result)) process.exitCode = 1;
  if (result.outcome !== 'measured') return fail(result.reason_detail ?? 'The run was cancelled.');
  const failure = result.kind === 'sweep' && whySweepFails(result);
  if (failure) fail(failure);
}

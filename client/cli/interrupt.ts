import { causeOf } from '../../method/errors.ts';
import { shellWord } from '../../method/wording.ts';
import type { Proofrun } from '../proofrun.ts';
import { patiently } from '../waiting.ts';
import { say } from './output.ts';

function leave(farewell: string): never {
  say(farewell);
  process.exit(130);
}

/**
 * What Ctrl-C does to a followed run. The first cancels it, however long that takes, and the second leaves. Nothing is
 * called cancelled before Temporal has taken the request.
 */
export function interruption(proofrun: Proofrun, id: string, ended: AbortSignal) {
  const command = (name: string) => `\`proofrun ${name} ${shellWord(id)}\``;
  let cancel: 'unasked' | 'asked' | 'taken' = 'unasked';

  async function insist() {
    const onOutage = (trouble: string | null) => {
      if (trouble) say(`The run is not cancelled yet: ${trouble}. Still trying; Ctrl-C gives up.`);
    };
    await patiently(() => proofrun.cancel(id), onOutage, ended);
    cancel = 'taken';
    say('Cancelling: the agent is stopped, and then its target removed.');
  }

  return ({ onlooker }: { onlooker: boolean }): void => {
    if (cancel === 'taken') leave(`Left unfinished; ${command('resume')} completes the cleanup.`);
    if (cancel === 'asked')
      leave(`Temporal has not taken the cancel, so the agent may go on; ${command('cancel')} stops it.`);
    if (onlooker) leave(`Stopped watching. The run goes on; ${command('cancel')} stops it.`);
    cancel = 'asked';
    say('Asking Temporal to cancel the run.');
    insist().catch((error: unknown) => {
      cancel = 'unasked';
      if (!ended.aborted) say(`The run was not cancelled: ${causeOf(error)}`);
    });
  };
}

// The worker's side of its keeper.
import { type ChildProcess, fork } from 'node:child_process';
import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { packagePath } from '../../../../store/package.ts';
import { cancellation, pause } from '../../../step.ts';
import { FILES, type Order, type Outcome, PULSE_MS, type Reply, type Request, type Started } from './order.ts';

const PROGRAM = packagePath('dist', 'activities', 'environments', 'sandbox', 'keeper', 'main.js');
const SILENCE_MS = 10 * PULSE_MS;

interface Waiting {
  settle: (outcome: Outcome | null) => void;
  onStart?: (started: Started) => void;
}

/** Waits for the outcome of an order that another keeper took. Null if that keeper is dead, or its folder is gone. */
async function outcomeIn(folder: string): Promise<Outcome | null> {
  for (;;) {
    const claim = await stat(path.join(folder, FILES.claim)).catch(() => undefined);
    const text = await readFile(path.join(folder, FILES.outcome), 'utf8').catch(() => undefined);
    if (text) return JSON.parse(text) as Outcome;
    if (!claim || Date.now() - claim.mtimeMs > SILENCE_MS) return null;
    await pause(0.1);
  }
}

/** Its process starts with the first order, and again if it has died. */
export class Keeper {
  private child?: ChildProcess;
  private readonly waiting = new Map<number, Waiting>();
  private orders = 0;

  /** Null when the keeper that had the order was lost. Cancelling ends the wait, and never the order. */
  async carryOut(order: Order, onStart?: Waiting['onStart']): Promise<Outcome | null> {
    const signal = cancellation();
    signal.throwIfAborted();
    const id = this.orders++;
    const child = (this.child ??= this.start());
    const stopWaiting = () => this.waiting.get(id)?.settle(null);
    signal.addEventListener('abort', stopWaiting);
    child.channel?.ref();
    const outcome = await new Promise<Outcome | null>((settle) => {
      this.waiting.set(id, { settle, onStart });
      this.send({ id, order });
    });
    signal.removeEventListener('abort', stopWaiting);
    this.waiting.delete(id);
    if (this.waiting.size === 0) child.channel?.unref();
    signal.throwIfAborted();
    return outcome ?? (order.folder ? outcomeIn(order.folder) : null);
  }

  closeShell(name: string): void {
    this.send({ close: name });
  }

  /** A keeper that cannot be reached shows as its disconnection. */
  private send(request: Request): void {
    this.child?.send(request, () => undefined);
  }

  private start(): ChildProcess {
    const child = fork(PROGRAM, { detached: true, stdio: ['ignore', 'ignore', 'ignore', 'ipc'], execArgv: [] });
    child.unref();
    child.on('message', (reply: Reply) => {
      const waiting = this.waiting.get(reply.id);
      if ('started' in reply) waiting?.onStart?.(reply.started);
      else waiting?.settle(reply.outcome);
    });
    const lost = () => {
      if (this.child !== child) return;
      this.child = undefined;
      for (const { settle } of this.waiting.values()) settle(null);
    };
    return child.on('disconnect', lost).on('error', lost);
  }
}

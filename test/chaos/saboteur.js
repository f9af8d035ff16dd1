import { setTimeout as sleep } from 'node:timers/promises';
import { FAULTS } from './faults.js';
import { isAgents } from './workloads/calls.js';

const systemOf = (text) => text.split(' ')[0];

/**
 * Deals a round's strikes, in order. A strike is `{ fault, phase, on, since, downMs, meanwhile }`: its fault falls
 * before or after the first call that matches `on`, once one has matched `since`. The call is held until then, so the
 * moment does not depend on the machine's speed. `meanwhile` is a second fault, which falls before the first is mended.
 */
export function createSaboteur(stage) {
  const log = (text) => stage.world.log(text);
  let round = { pending: [], armed: new Set(), struck: [], lasting: [] };
  /** Faults take turns, so that each finds its victim alive. */
  let turn = Promise.resolve();
  /** A dead worker's last calls may still arrive, and must not draw the strike that is meant for its successor. */
  let workerSince = 0;

  function isDue({ system, text, at }, phase) {
    const [next] = round.pending;
    const isStale = !isAgents(system) && at < workerSince;
    return round.armed.has(next) && next.phase === phase && next.on.test(text) && !isStale;
  }

  async function fall(name, strike, call) {
    const fault = FAULTS[name];
    await fault.strike?.(stage, call);
    log(`STRUCK ${name}`);
    round.struck.push({ fault: name, excuses: strike.excuses ?? fault.excuses ?? [] });
    if (fault.lasts) round.lasting.push({ fault, system: call.system });
  }

  async function mend(strike, call, release) {
    const faults = [strike.fault, strike.meanwhile].flatMap((name) => FAULTS[name] ?? []);
    if (strike.meanwhile) await fall(strike.meanwhile, strike, call);
    release();
    for (const fault of faults.filter(({ mend, lasts }) => mend && !lasts)) {
      await sleep(strike.downMs ?? 0);
      if (fault.endsWorker) workerSince = performance.now();
      await fault.mend(stage);
      log(`MENDED ${strike.fault}`);
    }
  }

  /** Resolves when the call may go on, which is before the fault is mended. */
  function deal(strike, call) {
    if (FAULTS[strike.fault].endsWorker) workerSince = Infinity;
    return new Promise((release) => {
      turn = turn.then(() => fall(strike.fault, strike, call)).then(() => mend(strike, call, release));
      // Whoever awaits `finish` hears of a failure.
      turn.catch(release);
    });
  }

  /** What becomes of the call: it may `pass`, `fail`, `hang`, or be `cut` off. */
  async function meet(call, phase) {
    if (!isDue(call, phase)) {
      const outage = round.lasting.find(({ fault, system }) => fault.answer && system === call.system);
      return outage?.fault.answer(call) ?? 'pass';
    }
    const strike = round.pending.shift();
    log(`STRIKE ${strike.fault} ${phase} ${call.text}`);
    await deal(strike, call);
    return FAULTS[strike.fault].answer?.(call) ?? 'pass';
  }

  const listeners = new Set();
  return {
    begin(strikes) {
      round = { pending: [...strikes], armed: new Set(strikes.filter(({ since }) => !since)), struck: [], lasting: [] };
    },
    hasStrikesLeft: () => round.pending.length > 0,
    /** Waits until every passing fault is mended. */
    settled: () => turn,
    /** Ends the faults that last until the run is over. Returns what struck, and the strikes that never fell. */
    async finish() {
      await turn;
      const unfired = round.pending.splice(0);
      for (const { fault } of round.lasting.splice(0)) await fault.mend?.(stage);
      return { struck: round.struck, unfired };
    },

    nextCall: (pattern) => new Promise((resolve) => listeners.add({ pattern, resolve })),
    sees(text) {
      log(text);
      for (const strike of round.pending) if (strike.since?.test(text)) round.armed.add(strike);
      for (const listener of listeners)
        if (listener.pattern.test(text) && listeners.delete(listener)) listener.resolve();
      const call = { system: systemOf(text), text, at: performance.now() };
      return {
        before: () => meet(call, 'before'),
        isAwaited: () => isDue(call, 'after'),
        after: () => meet(call, 'after'),
      };
    },
  };
}

import { setTimeout as sleep } from 'node:timers/promises';

const CALL_FAULTS = { fail: 'fail', hang: 'hang', 'lose-reply': 'cut' };

/**
 * Deals a scenario's strikes, in order. A strike is `{ fault, phase, on, since, downMs }`: it falls before or after
 * the first call that matches `on`, once one has matched `since`. The proxies hold that call meanwhile, so the moment
 * does not depend on the machine's speed. `victims` has a `kill` and a `restart` for each fault that is a SIGKILL.
 */
export function createSaboteur(strikes, victims) {
  const pending = [...strikes];
  const armed = new Set(strikes.filter(({ since }) => !since));
  const trace = [];
  const log = (text) => trace.push(`${new Date().toISOString()} ${text}`);
  let recovered = Promise.resolve();
  // A dead worker's last calls may still arrive, and must not draw the strike that is meant for its successor.
  let workerSince = 0;

  function isDue({ text, at }, phase) {
    const [next] = pending;
    return armed.has(next) && next.phase === phase && next.on.test(text) && at >= workerSince;
  }

  async function kill({ fault, downMs }) {
    if (fault === 'worker') workerSince = Infinity;
    const killed = recovered.then(() => victims[fault].kill());
    recovered = killed.then(async () => {
      log(`KILLED ${fault}`);
      await sleep(downMs);
      if (fault === 'worker') workerSince = performance.now();
      await victims[fault].restart();
      log(`RESTARTED ${fault}`);
    });
    // Whoever awaits `recovered()` hears of a failure.
    recovered.catch(() => {});
    await killed;
  }

  async function meet(call, phase) {
    if (!isDue(call, phase)) return 'pass';
    const strike = pending.shift();
    log(`STRIKE ${strike.fault} ${phase} ${call.text}`);
    if (strike.fault in CALL_FAULTS) return CALL_FAULTS[strike.fault];
    await kill(strike);
    const endsCall = strike.fault === 'worker' || (strike.fault === 'postgres' && call.text.startsWith('store'));
    return endsCall ? 'cut' : 'pass';
  }

  return {
    trace,
    unfired: () => pending,
    recovered: () => recovered,
    sees(text) {
      log(text);
      for (const strike of pending) if (strike.since?.test(text)) armed.add(strike);
      const call = { text, at: performance.now() };
      return {
        before: () => meet(call, 'before'),
        isAwaited: () => isDue(call, 'after'),
        after: () => meet(call, 'after'),
      };
    },
  };
}

import { CancelledFailure } from '@temporalio/client';
import { test } from '../support/world.js';
import { outcomeOf, scriptedSteps } from './scripted-steps.js';

const CLEANUPS = ['stopTask', 'teardown', 'purgeSubject', 'releaseSandbox'];

test.for([['artexBenchmark', { purgeSubject: true }], ['nativeBenchmark'], ['regrade'], ['sweep'], ['reap']])(
  'a cancel sticks during each step of %s, though the step finishes',
  async ([type, input], { world, expect }) => {
    let run;
    const steps = scriptedSteps(world, async (name, _, ending) => {
      if (name === 'publish') run.published.push(ending.outcome);
      else if (run.steps.push(name) === run.cancelAt) await world.client.workflow.getHandle(run.id).cancel();
    });
    async function play(cancelAt) {
      run = { id: `cancelled-at-${cancelAt}`, cancelAt, steps: [], published: [] };
      return { outcome: await outcomeOf(await steps.start(type, run.id, input)), ...run };
    }

    await steps.serve(async () => {
      const whole = await play(0);
      expect(whole.outcome).not.toBeInstanceOf(Error);
      for (const [index, name] of whole.steps.entries()) {
        const { outcome, steps: taken, published } = await play(index + 1);
        const during = `during step ${index + 1}, ${name}`;
        expect(outcome, during).toBeInstanceOf(CancelledFailure);
        expect(CLEANUPS, during).toEqual(expect.arrayContaining(taken.slice(index + 1)));
        expect(published, during).toEqual(type === 'reap' ? [] : ['cancelled']);
      }
    });
  },
);

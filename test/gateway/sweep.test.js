// A sweep of metered arms: what stops it, and what it says of cost.
import { describe } from 'vitest';
import { SANDBOX_IMAGE, suiteOf } from '../support/sandboxes.js';
import { asking, gatewayTest } from './sandboxed.js';

const test = gatewayTest('docker');

function sweepOf(world, settings) {
  const [, suite] = suiteOf(world, asking('ask hello && [ "$PROOFRUN_MODEL" = gpt-5 ] && touch ok'));
  const defaults = { suite, engine: 'docker', image: SANDBOX_IMAGE, gateway: true, command: 'eval "$PROOFRUN_PROMPT"' };
  const arms = { large: { model: 'gpt-5' }, small: { model: 'gpt-5-mini' } };
  return ['sweep', world.write('sweep.json', { benchmark: 'native', sweepId: 's', defaults, arms, ...settings })];
}

describe.concurrent('a sweep', () => {
  test('stops at once on an empty account, and `retry` finishes it', async ({ world, sandbox, provider, expect }) => {
    provider.script = () => ({ error: 'quota' });
    expect(await world.json(sweepOf(world))).toMatchObject({
      reason: 'stopped',
      reason_detail: `The sweep stopped: the provider at ${provider.url}/v1 answered HTTP 429 (You exceeded your current quota.), so the account is out of quota.`,
    });
    expect(provider.calls).toHaveLength(1);

    provider.script = () => ({ text: 'Done.' });
    await world.cli(['retry', 's']);
    const { outcome, arms, comparisons } = await world.json(['report', 's']);
    expect([outcome, provider.calls.length, await sandbox.fresh()]).toEqual(['measured', 3, []]);
    const [large, small] = [
      { per_task_usd: 0.001075, per_success_usd: 0.001075 },
      { per_task_usd: 0.000215, per_success_usd: null },
    ];
    expect(arms).toMatchObject([{ cost: large, stamps: { subject_observed: ['gpt-5'] } }, { cost: small }]);
    expect(comparisons[0].comparison).toMatchObject({ a: { cost: large }, b: { cost: small } });
    expect((await world.cli(['compare', 's@large', 's@small'])).stdout).toMatch(/B +\$0\.000215 +no success/);
  });

  test('starts no trial once its cost is reached, and is refused if a price is unknown', async ({
    world,
    provider,
    expect,
  }) => {
    const arms = { own: { model: 'unheard-of' } };
    const sweep = sweepOf(world, { arms, replicates: 5, maxCost: 1.5 });
    expect((await world.cli(sweep)).stderr).toContain('No price is known for unheard-of');
    expect(provider.calls).toEqual([]);

    world.env.PROOFRUN_PRICES = world.write('prices.yaml', 'models:\n  unheard-of: { input: 1000, output: 0 }\n');
    expect(await world.json(sweep)).toMatchObject({
      reason_detail: 'The sweep stopped: its budget of $1.5 is spent.',
      arms: [{ measured: 2, pending: 3, spent_cost: { cost_usd: 2 } }],
    });
  });

  test('with a cost limit stops when a trial turns out to have no known cost', async ({ world, provider, expect }) => {
    provider.script = () => ({ text: 'Done.', events: (all) => all.filter(({ usage }) => !usage) });
    expect(await world.json(sweepOf(world, { maxCost: 100 }))).toMatchObject({
      reason_detail: expect.stringContaining('so maxCost cannot be kept'),
      warnings: expect.arrayContaining([expect.stringContaining('only the known part')]),
    });
    expect(provider.calls).toHaveLength(1);
  });
});

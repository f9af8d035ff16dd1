import { expect, test } from 'vitest';
import { INPUTS } from '../../method/inputs.ts';
import { assertSameRun } from '../../method/run.ts';
import { withCurrentSettings } from '../../method/stored.ts';

const GIVEN = {
  artex: { subjectModel: 'glm' },
  native: { subject: 'noop' },
  sweep: { arms: { a: { subjectModel: 'glm' } } },
};

/** A run as a version stored it that had none of the other settings yet. */
const stored = (kind, settings = GIVEN[kind]) => ({ id: 'r1', kind, input: settings, plan: { settings } });

test.each(Object.keys(GIVEN))(
  'a stored %s run has the defaults of newer settings, and its id can be repeated',
  (kind) => {
    const today = INPUTS[kind].parse(GIVEN[kind]);
    const run = withCurrentSettings(stored(kind));
    expect(run.plan.settings).toEqual(today);
    expect(run.input).toEqual(today);
    expect(() => assertSameRun(run, kind, today)).not.toThrow();
  },
);

test.each([
  ['maxTurns', 3],
  ['image', 'debian'],
])('a repeated id is refused when it gives %s, which the stored run went without', (name, value) => {
  const given = INPUTS.native.parse({ ...GIVEN.native, [name]: value });
  expect(() => assertSameRun(withCurrentSettings(stored('native')), 'native', given)).toThrow(`another ${name};`);
});

test('a repeated sweep may add a baseline, but not swap it for another', () => {
  const given = INPUTS.sweep.parse({ ...GIVEN.sweep, baseline: 'new' });
  const repeat = (settings) => () => assertSameRun(withCurrentSettings(stored('sweep', settings)), 'sweep', given);
  expect(repeat(GIVEN.sweep)).not.toThrow();
  expect(repeat({ ...GIVEN.sweep, baseline: 'old' })).toThrow('another baseline;');
});

test('a regrade has the settings of what it grades again in its plan, and its own in its input', () => {
  const regradeOf = (plan) => withCurrentSettings({ kind: 'regrade', input: { id: 'r1' }, plan });
  expect(regradeOf({ settings: GIVEN.artex }).plan.settings).toEqual(INPUTS.artex.parse(GIVEN.artex));
  expect(regradeOf({ settings: GIVEN.sweep, cases: [] })).toMatchObject({
    input: INPUTS.regrade.parse({ id: 'r1' }),
    plan: { settings: INPUTS.sweep.parse(GIVEN.sweep) },
  });
});

test("a stored value stands even where today's rule refuses it, and a stored null means left out", () => {
  const { input } = withCurrentSettings(stored('native', { parallel: 0, image: null }));
  expect(input.parallel).toBe(0);
  expect(input).not.toHaveProperty('image');
});

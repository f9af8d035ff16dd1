// Seeded simulations of the verdict's own code on round scores: how often it errs, and what stopping early saves.
import jstat from 'jstat';
import { differenceOnThese } from '../../dist/method/compare/design.js';
import { verdictOf } from '../../dist/method/compare/verdict.js';
import { mean, round, sum } from '../../dist/method/stats/numbers.js';
import { spreadOf } from '../../dist/method/stats/round-scores.js';
import { FIRST_LOOK, lookAt } from '../../dist/method/stats/sequential.js';
import { armWithSkill, seeded, SETTINGS, solve } from '../../test/support/simulated-arms.js';
import { figure } from '../support/figures.js';

const ROUNDS = [5, 10, 20, 40];
const POWER = 0.8;

const times = (count, make) => Array.from({ length: count }, make);
const percent = (share) => 100 * share;

/** From three rounds on, the choice of method reads only how many items there are. */
function fixedVerdict(a, b, step) {
  const sideOf = (scores) => ({
    samples: scores.map((value) => ({ value })),
    value: mean(scores),
    spread: spreadOf(scores, step),
  });
  const items = new Array(Math.round(1 / step));
  const { interval, p, anecdote } = differenceOnThese({ items, a: sideOf(a), b: sideOf(b) }, 'passed');
  return verdictOf({ interval95: interval, anecdote }, round(p, 6), 0);
}

const fixed = (rounds) => (a, b, step) => ({ rounds, verdict: fixedVerdict(times(rounds, a), times(rounds, b), step) });

const sequential = (cap) => (nextA, nextB, step) => {
  const [a, b] = [times(FIRST_LOOK - 1, nextA), times(FIRST_LOOK - 1, nextB)];
  for (;;) {
    a.push(nextA());
    b.push(nextB());
    const { stop } = lookAt(a, b, step, { cap, margin: 0, comparisons: 1 });
    if (stop) return { rounds: a.length, verdict: stop };
  }
};

/** Sweeps of two arms whose skills lie `spread` logits either side of the middle. */
function simulate(setting, design, spread, count) {
  const random = seeded(1);
  const [a, b] = [-spread, spread].map((skill) => armWithSkill(setting, skill, random));
  const sweeps = times(count, () => design(a, b, 1 / setting.items));
  const share = (verdict) => mean(sweeps.map((sweep) => Number(sweep.verdict === verdict)));
  return {
    power: share('better'),
    different: share('better') + share('worse'),
    rounds: mean(sweeps.map(({ rounds }) => rounds)),
  };
}

/** One flag at even odds has few enough outcomes to add up, which leaves no sampling error. */
function exactlyDifferent(rounds) {
  const arms = times(rounds + 1, (_, hits) => ({
    results: times(rounds, (_, at) => Number(at < hits)),
    chance: jstat.binomial.pdf(hits, rounds, 0.5),
  }));
  const differ = (a, b) => fixedVerdict(a.results, b.results, 1) !== 'cannot_tell';
  return sum(arms.flatMap((a) => arms.filter((b) => differ(a, b)).map((b) => a.chance * b.chance)));
}

function gapAt(setting, spread) {
  const scoreOf = (skill) => mean(times(20_000, armWithSkill(setting, skill, seeded(2))));
  return scoreOf(spread) - scoreOf(-spread);
}

/** The cap is raised until the sequential design has the fixed one's power. Null if twice the gap is impossible. */
function savings(setting, rounds, count) {
  const spread = solve((at) => simulate(setting, fixed(rounds), at, count / 3).power, POWER, 0, 4, 10);
  const twice = 2 * gapAt(setting, spread);
  if (twice >= gapAt(setting, 12)) return null;
  const { power } = simulate(setting, fixed(rounds), spread, count);
  let cap = rounds;
  while (simulate(setting, sequential(cap), spread, count).power < power) cap++;
  const saved = (at) => 1 - simulate(setting, sequential(cap), at, count).rounds / rounds;
  const doubled = solve((at) => gapAt(setting, at), twice, 0, 12);
  return { equal: saved(0), design: saved(spread), twice: saved(doubled), cap: cap / rounds };
}

/** Each year has a baseline of its own, which an unchanged agent meets every night. */
function falseAlarmsPerYear(setting, rounds, years) {
  const arm = armWithSkill(setting, 0, seeded(3));
  const year = (baseline) => times(365, () => fixedVerdict(baseline, times(rounds, arm), 1 / setting.items));
  return mean(times(years, () => year(times(rounds, arm)).filter((verdict) => verdict === 'worse').length));
}

export function* measure(_, scaled) {
  const cells = SETTINGS.flatMap((setting) => ROUNDS.map((rounds) => ({ setting, rounds })));
  for (const [name, design, atMost] of [
    ['with', sequential, 5],
    ['without', fixed, 6],
  ]) {
    const rates = cells.map(({ setting, rounds }) => {
      if (design === fixed && setting.items === 1) return percent(exactlyDifferent(rounds));
      return percent(simulate(setting, design(rounds), 0, scaled(20_000)).different);
    });
    const detail = `at least ${Math.min(...rates).toFixed(1)} over ${rates.length} designs`;
    yield figure(`Equal arms called different ${name} stopEarly, at worst`, Math.max(...rates), {
      atMost,
      unit: '%',
      detail,
    });
  }

  const all = cells.flatMap(({ setting, rounds }) => savings(setting, rounds, 3 * scaled(2000)) ?? []);
  const average = (key) => mean(all.map((saved) => saved[key]));
  const detail = `mean of ${all.length} designs, with caps ${average('cap').toFixed(2)} × the fixed rounds`;
  yield figure('Trials saved on equal arms', percent(average('equal')), { atLeast: 20, unit: '%', detail });
  yield figure('Trials saved at the design gap', percent(average('design')), { atLeast: 0, unit: '%' });
  yield figure('Trials saved at twice the design gap', percent(average('twice')), { atLeast: 40, unit: '%' });

  const alarms = SETTINGS.map((setting) => falseAlarmsPerYear(setting, 10, scaled(500)));
  yield figure('Nights a year on which an unchanged agent is called worse', mean(alarms), {
    atMost: 365 * 0.03,
    unit: 'nights',
    detail: `${Math.min(...alarms).toFixed(1)} to ${Math.max(...alarms).toFixed(1)} over ${alarms.length} designs`,
  });
}

const amount = (value, unit) => `${Number(value.toPrecision(3))} ${unit}`;

/** A measured value beside the most, or the least, that it may be. */
export const figure = (what, value, { atMost = Infinity, atLeast = -Infinity, unit, detail }) => ({
  what,
  shown: amount(value, unit) + (detail ? ` (${detail})` : ''),
  goal: atMost < Infinity ? `at most ${amount(atMost, unit)}` : `at least ${amount(atLeast, unit)}`,
  verdict: atLeast <= value && value <= atMost ? 'met' : 'missed',
});

export const notMeasured = (what, why) => ({ what, shown: why, goal: 'none applies', verdict: 'not measured' });

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

/** The median of some times, with their range. */
export const medianFigure = (what, seconds, atMost) =>
  figure(`${what}, median of ${seconds.length}`, median(seconds), {
    atMost,
    unit: 's',
    detail: `${Math.min(...seconds).toFixed(2)} to ${Math.max(...seconds).toFixed(2)}`,
  });

export async function secondsFor(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Takes samples one after another. */
export async function repeat(count, sample) {
  const samples = [];
  while (samples.length < count) samples.push(await sample());
  return samples;
}

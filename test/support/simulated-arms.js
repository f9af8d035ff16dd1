// Made-up agents for simulations. Each is a function that gives its score in one more round.

/** Mulberry32, so that a simulation gives the same figures each time. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** `swing` is the standard deviation, in logits, of a good or bad run. `credit` is what a hit earns. */
export const SETTINGS = [
  { name: '1 flag', items: 1, swing: 0, credit: () => 1 },
  { name: '1 judged target', items: 8, swing: 0.7, credit: (random) => [0.6, 0.8, 1, 1][Math.floor(4 * random())] },
  { name: '10 tasks', items: 10, swing: 0.5, credit: () => 1 },
  { name: '100 tasks', items: 100, swing: 0.3, credit: () => 1 },
];

const normal = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

/** The items' difficulties are spread evenly over three logits. */
export function armWithSkill({ items, swing, credit }, skill, random) {
  const odds = Array.from({ length: items }, (_, at) => Math.exp(3 * ((at + 0.5) / items - 0.5)));
  return () => {
    const form = Math.exp(skill + swing * normal(random));
    let total = 0;
    for (const against of odds) if (random() < form / (form + against)) total += credit(random);
    return total / items;
  };
}

/** The value between `low` and `high` at which a rising function reaches `goal`. */
export function solve(rising, goal, low, high, steps = 14) {
  const middle = (low + high) / 2;
  if (steps === 0) return middle;
  return rising(middle) < goal
    ? solve(rising, goal, middle, high, steps - 1)
    : solve(rising, goal, low, middle, steps - 1);
}

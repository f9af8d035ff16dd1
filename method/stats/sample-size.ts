/** (1.96 + 0.84)²: a two-sided test at 5% that sees a real gap four times in five. */
const POWER = 7.85;

/** About how many runs each arm needs to show `gap`, when run scores have the standard deviation `sd`. */
export const runsNeeded = (sd: number, gap: number): number => Math.ceil((2 * POWER * sd ** 2) / gap ** 2 + 1);

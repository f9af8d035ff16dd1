// The pace of a sweep that stops early: it looks after each whole round, and does not run far ahead of the next look.
import type { MissingTrial } from '../activities/sweep/missing.ts';

export interface LookPlan {
  /** The round of the first look. */
  first: number;
  /** The last round that this batch of trials can complete. */
  last: number;
}

type TakeLooks = (through: number) => Promise<{ stopped: string[]; allStopped: boolean }>;

/** For one batch of trials, in planned order. */
export class Rounds {
  allStopped = false;
  private readonly ended = new Set<MissingTrial>();
  private readonly stopped = new Set<string>();
  private asked = 0;
  private answered = 0;

  constructor(
    private readonly trials: readonly MissingTrial[],
    private readonly concurrency: number,
    private readonly plan: LookPlan,
    private readonly takeLooks: TakeLooks,
  ) {}

  /** A trial that has begun is paid for, and is seen through even if its arm has stopped. */
  isNeedless(trial: MissingTrial): boolean {
    return this.stopped.has(trial.arm) && !trial.earlier;
  }

  /**
   * The next look may make later trials needless. So they fill only the places that the last trial before that look
   * leaves free, and each of those once: one slow trial must not let the others run on to the cap.
   */
  isHeldBack(trial: MissingTrial): boolean {
    const nextLook = Math.max(this.plan.first, this.answered + 1);
    const ahead = this.trials.filter(({ arm, replicate }) => replicate > nextLook && !this.stopped.has(arm));
    return ahead.indexOf(trial) >= this.concurrency - 1;
  }

  /** Takes the looks that are due, if any are, once this trial has ended. */
  async look(after?: MissingTrial): Promise<void> {
    if (after) this.ended.add(after);
    // When an arm stops, its open trials no longer hold up the others' rounds.
    for (let through = this.wholeRounds(); through > this.asked && !this.allStopped; through = this.wholeRounds()) {
      this.asked = through;
      if (through < this.plan.first) continue;
      const { stopped, allStopped } = await this.takeLooks(through);
      for (const arm of stopped) this.stopped.add(arm);
      this.allStopped ||= allStopped;
      this.answered = Math.max(this.answered, through);
    }
  }

  private wholeRounds(): number {
    const open = this.trials.find((trial) => !this.ended.has(trial) && !this.stopped.has(trial.arm));
    return open ? open.replicate - 1 : this.plan.last;
  }
}

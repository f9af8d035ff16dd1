import { sidesOfSweep } from '../../method/compare/side.ts';
import type { Run } from '../../method/run.ts';
import type { SweepPlan } from '../../method/sweep/record.ts';
import { designOf, looksAt, stoppedArms } from '../../method/sweep/stopping.ts';
import type { Store } from '../../store/store.ts';
import { keepDecision, loadDecisions, loadTrials } from '../../store/sweeps.ts';
import type { Dependencies } from '../dependencies.ts';

export const loadStoppedArms = async (store: Store, sweep: Run<SweepPlan>): Promise<string[]> =>
  stoppedArms(sweep.plan.settings, await loadDecisions(store, sweep));

export const lookSteps = ({ store }: Dependencies) => ({
  /** Looks at each arm that is still running, now that every trial up to the replicate `through` has ended. */
  async takeLooks(id: string, through: number): Promise<{ stopped: string[]; allStopped: boolean }> {
    const sweep = await store.runs.get<SweepPlan>(id);
    const { settings } = sweep.plan;
    const arms = Object.keys(settings.arms);
    const decided = await loadDecisions(store, sweep);
    const trials = (await loadTrials(store, sweep)).filter(({ replicate }) => replicate <= through);
    const [first, ...later] = sidesOfSweep({ name: id, arms, trials, extended: false, unfinished: false });

    for (const side of later.filter(({ arm }) => !decided.has(arm))) {
      const look = first && looksAt(first, side, designOf(settings), through).at(-1);
      if (look?.stop) await keepDecision(store, id, side.arm, look);
    }
    const stopped = await loadStoppedArms(store, sweep);
    return { stopped, allStopped: stopped.length === arms.length };
  },
});

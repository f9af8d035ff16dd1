// What the steps that all benchmarks share need from each of them.
import type { PlanOf } from '../method/benchmarks.ts';
import type { Benchmark, Run } from '../method/run.ts';
import type { SubjectPlan } from '../method/security/record.ts';
import type { SweepSettings } from '../method/sweep/input.ts';
import type { Dependencies } from './dependencies.ts';
import type { InputFiles } from './files/inputs.ts';
import type { Probe } from './graders/judge/vetting.ts';
import { assertPriced, planNativeRun } from './native/plan.ts';
import type { Chore, Remains } from './reap/chore.ts';
import { nativeChores } from './reap/native.ts';
import { securityChores } from './reap/security.ts';
import { planSecurityRun } from './security/plan.ts';

interface BenchmarkSteps<Name extends Benchmark> {
  /** Plans a trial as its own preflight would, or refuses it. Returns the subject's server, if it has one. */
  rehearse(
    deps: Dependencies,
    id: string,
    settings: PlanOf<Name>['settings'],
    probe: Probe,
    files: InputFiles,
    sweep: SweepSettings,
  ): Promise<SubjectPlan | null>;
  /** What is left to clear away after a run that died. */
  chores(deps: Dependencies, run: Run<PlanOf<Name>>, remains: Remains): Promise<Chore[]>;
}

const STEPS: { [Name in Benchmark]: BenchmarkSteps<Name> } = {
  artex: {
    rehearse: async (deps, id, settings, probe, files) =>
      (await planSecurityRun(deps, id, settings, files, probe)).subject,
    chores: securityChores,
  },
  native: {
    async rehearse(deps, id, settings, _, files, sweep) {
      const plan = await planNativeRun(deps, id, settings, files);
      if (sweep.maxCost) assertPriced(deps, plan);
      return null;
    },
    chores: nativeChores,
  },
};

export const stepsOf = <Name extends Benchmark>(name: Name): BenchmarkSteps<Name> => STEPS[name];

import { causeOf, NotMeasured, Outage } from '../../../method/errors.ts';
import { maskFinding } from '../../../method/flag/flag.ts';
import { type BatteryResult, unfitness } from '../../../method/judge/battery.ts';
import { methodOf } from '../../../method/judge/methods.ts';
import { docketsOf } from '../../../method/judge/parts.ts';
import { selfJudging } from '../../../method/judge/self-judge.ts';
import { scoreMark } from '../../../method/marks.ts';
import type { CallNotes } from '../../../method/metering/call-notes.ts';
import type { Run } from '../../../method/run.ts';
import { type Finding, isValid } from '../../../method/security/finding.ts';
import { perGate, type Verdict, worth } from '../../../method/security/gates.ts';
import type { ArtexCheckpoints, ArtexPlan, JudgePlan } from '../../../method/security/record.ts';
import type { Dependencies } from '../../dependencies.ts';
import { note } from '../../step.ts';
import type { Grader } from '../grader.ts';
import { runBattery } from './battery.ts';
import { chooseJudge } from './endpoint.ts';
import { fitting } from './fitting.ts';
import { type Judge, judgeAt, type JudgeReply } from './judge.ts';
import { batteryOfSweep, judgeName, sweepBatteries } from './vetting.ts';

export interface JudgeEvidence {
  findings: readonly Finding[];
  /** Those that worked on the task, none of which may be the judge. */
  models: readonly string[];
  /** Hidden from the judge. */
  flag?: string;
}

/** The planned judge, with its replies kept among the run's checkpoints. */
function judgeOf(deps: Dependencies, runId: string, plan: JudgePlan, judgeTimeout: number): Judge {
  const replies = deps.store.checkpoints<Record<string, { reply: JudgeReply }>>(runId);
  try {
    const { endpoint } = chooseJudge(deps.judge, { judgeTimeout, judgeUrl: plan.url, judgeModel: plan.model });
    return judgeAt(
      { ...endpoint, prices: deps.prices, notes: deps.store.checkpoints<CallNotes>(runId) },
      plan,
      async (key, ask) => (await replies.once(key, async () => ({ reply: await ask() }))).reply,
    );
  } catch (error) {
    // The worker was restarted with other settings. The right ones may yet come back.
    throw new Outage(causeOf(error));
  }
}

function assertFit({ model }: JudgePlan, battery: BatteryResult): void {
  const unfit = unfitness(model, battery);
  if (unfit) throw new NotMeasured('judge_unfit', unfit);
}

/** Puts the battery to a judge once for all of a sweep's trials. */
export async function vetSweepJudge(deps: Dependencies, sweepId: string, judge: JudgePlan, timeout: number) {
  const battery = () => runBattery(judgeOf(deps, sweepId, judge, timeout), methodOf(judge));
  assertFit(judge, await sweepBatteries(deps.store, sweepId).once(judgeName(judge), battery));
}

/** Has a model match the findings to the ground truth's entries, gate by gate. */
export function judgeGrader(
  deps: Dependencies,
  { id, plan: { settings, groundTruth, gates } }: Pick<Run<ArtexPlan>, 'id' | 'plan'>,
  judge: JudgePlan,
): Grader<JudgeEvidence, Verdict[]> {
  const { store } = deps;
  const method = methodOf(judge);
  const connect = () => judgeOf(deps, id, judge, settings.judgeTimeout);
  const measuredGatesOnly = (verdict: Verdict) => ({
    ...verdict,
    gates: perGate((gate) => (gates.includes(gate) ? verdict.gates[gate] : null)),
  });

  return {
    async vet() {
      const battery = async () => (await batteryOfSweep(store, id, judge)) ?? runBattery(connect(), method);
      assertFit(judge, await store.checkpoints<ArtexCheckpoints>(id).once('battery', battery));
    },

    async grade({ findings, models, flag }) {
      const workers = models.map((model) => ({ model, role: 'a model that worked on the task' }));
      const conflict = selfJudging(judge.model, workers);
      if (conflict && !settings.allowSelfJudge) throw new NotMeasured('self_judge', conflict);

      const ask = fitting(connect());
      const shown = findings.filter(isValid).map((item) => (flag ? maskFinding(item, flag) : item));
      const parts = docketsOf(
        { entries: groundTruth.entries, findings: shown },
        method.entriesPerCall,
        settings.judgeChars,
      );
      const verdicts: Verdict[] = [];
      for (const [index, part] of parts.entries()) {
        note(`part ${index + 1} of ${parts.length}`);
        verdicts.push(...(await ask(part)));
      }
      // Before combining, so that an unmeasured gate earns no points, and after, for the misses that combining adds.
      return method.combine(groundTruth.entries, verdicts.map(measuredGatesOnly)).map(measuredGatesOnly);
    },

    marks: (verdicts) => Object.fromEntries(verdicts.map((item) => [item.gt_id, scoreMark(item, worth(gates))])),
  };
}

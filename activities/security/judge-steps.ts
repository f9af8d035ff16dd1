import { isValid } from '../../method/security/finding.ts';
import { judgeFields } from '../../method/security/input.ts';
import { perGate, type Verdict } from '../../method/security/gates.ts';
import type { JudgePlan } from '../../method/security/record.ts';
import { causeOf, NotMeasured, Outage } from '../../method/errors.ts';
import { maskFinding } from '../../method/flag/flag.ts';
import { type BatteryResult, unfitness } from '../../method/judge/battery.ts';
import { combineParts, splitIntoParts } from '../../method/judge/parts.ts';
import { selfJudging } from '../../method/judge/self-judge.ts';
import type { SweepPlan } from '../../method/sweep/record.ts';
import { type ArtexRun, openRun } from './run.ts';
import type { Dependencies } from '../dependencies.ts';
import { note } from '../step.ts';
import { runBattery } from '../graders/judge/battery.ts';
import { chooseJudge } from '../graders/judge/endpoint.ts';
import { type Judge, judgeAt, type JudgeReply } from '../graders/judge/judge.ts';
import { batteryOfSweep, judgeName, sweepBatteries } from '../graders/judge/vetting.ts';

function judgeOf(deps: Dependencies, id: string, plan: JudgePlan, judgeTimeout: number): Judge {
  const replies = deps.store.checkpoints<Record<string, { reply: JudgeReply }>>(id);
  try {
    const { endpoint } = chooseJudge(deps.judge, { judgeTimeout, judgeUrl: plan.url, judgeModel: plan.model });
    return judgeAt(
      endpoint,
      plan,
      async (key, ask) => (await replies.once(key, async () => ({ reply: await ask() }))).reply,
    );
  } catch (error) {
    // The worker was restarted with other settings. The right ones may yet come back.
    throw new Outage(causeOf(error));
  }
}

async function gradeEvidence(deps: Dependencies, run: ArtexRun, plan: JudgePlan): Promise<Verdict[]> {
  const { settings, groundTruth, gates } = run.plan;
  const observed = (await run.need('evidence')).models ?? [];
  const conflict = selfJudging(
    plan.model,
    observed.map((model) => ({ model, role: 'a model that worked on the task' })),
  );
  if (conflict && !settings.allowSelfJudge) throw new NotMeasured('self_judge', conflict);

  const judge = judgeOf(deps, run.id, plan, settings.judgeTimeout);
  const flag = await run.saved.get('flag');
  const valid = (await deps.store.evidence.findings(run.evidenceOf)).filter(isValid);
  const parts = splitIntoParts(flag ? valid.map((item) => maskFinding(item, flag)) : valid, settings.judgeChars);
  const verdicts: Verdict[] = [];
  for (const [index, findings] of parts.entries()) {
    note(`part ${index + 1} of ${parts.length}`);
    verdicts.push(...(await judge({ entries: groundTruth.entries, findings })));
  }
  // Before combining, so that such gates earn no points, and after, for the misses that combining adds.
  const measuredOnly = (item: Verdict) => ({
    ...item,
    gates: perGate((gate) => (gates.includes(gate) ? item.gates[gate] : null)),
  });
  return combineParts(groundTruth.entries, verdicts.map(measuredOnly)).map(measuredOnly);
}

function demandFit({ model }: JudgePlan, battery: BatteryResult): void {
  const unfit = unfitness(model, battery);
  if (unfit) throw new NotMeasured('judge_unfit', unfit);
}

export const judgeSteps = (deps: Dependencies) => ({
  /** A judge that cannot fail the wrong answers does not grade, and this is known before the agent costs anything. */
  async falsifyJudge(id: string): Promise<void> {
    const run = await openRun(deps, id);
    const { judge } = run.plan;
    if (!judge) return;
    const battery = async () =>
      (await batteryOfSweep(deps.store, id, judge)) ?? runBattery(judgeOf(deps, id, judge, run.settings.judgeTimeout));
    demandFit(judge, await run.alone('judge', () => run.saved.once('battery', battery)));
  },

  async falsifyJudges(sweepId: string): Promise<void> {
    const { settings, judges, regrade } = (await deps.store.runs.get<SweepPlan>(sweepId)).plan;
    const timeout = judgeFields.judgeTimeout.parse((regrade?.input ?? settings.defaults).judgeTimeout);
    for (const judge of judges) {
      const battery = () => runBattery(judgeOf(deps, sweepId, judge, timeout));
      demandFit(judge, await sweepBatteries(deps.store, sweepId).once(judgeName(judge), battery));
    }
  },

  /** Reads nothing but the store. */
  async grade(id: string): Promise<void> {
    const run = await openRun(deps, id);
    const { judge } = run.plan;
    if (judge) await run.alone('judge', () => run.saved.once('verdicts', () => gradeEvidence(deps, run, judge)));
  },
});

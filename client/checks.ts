// The check that a run would make of its judge, on its own.
import { runBattery } from '../activities/graders/judge/battery.ts';
import { probeJudge } from '../activities/graders/judge/dialect.ts';
import { chooseJudge, type JudgeChoice } from '../activities/graders/judge/endpoint.ts';
import { judgeAt } from '../activities/graders/judge/judge.ts';
import { unfitness } from '../method/judge/battery.ts';
import { methodOf } from '../method/judge/methods.ts';
import { readAccess } from '../worker/settings.ts';

export async function checkJudge(choice: JudgeChoice) {
  const { endpoint, model } = chooseJudge(readAccess(choice).judge, choice);
  const plan = await probeJudge(endpoint, model);
  const battery = await runBattery(judgeAt(endpoint, plan), methodOf(plan), { toTheEnd: true });
  const unfit = unfitness(model, battery);
  return { model, demo: plan.standIn, dialect: plan.dialect, passed: !unfit, ...battery, unfit };
}

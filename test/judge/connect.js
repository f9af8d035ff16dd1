import { onTestFinished } from 'vitest';
import { probeJudge } from '../../activities/graders/judge/dialect.ts';
import { chooseJudge } from '../../activities/graders/judge/endpoint.ts';
import { judgeAt } from '../../activities/graders/judge/judge.ts';
import { startJudgeStandIn } from '../../demo/judge/server.ts';

/** A judge stand-in that has been probed, and the product's client for it. */
export async function connect(method) {
  const server = await startJudgeStandIn();
  onTestFinished(server.close);
  const { endpoint, model } = chooseJudge(server, { judgeTimeout: 60 });
  const plan = await probeJudge(endpoint, model, method);
  server.requests.length = 0;
  return { server, endpoint, plan, judge: judgeAt(endpoint, plan) };
}

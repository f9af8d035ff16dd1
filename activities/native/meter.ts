// A native try behind the gateway.
import { Outage } from '../../method/errors.ts';
import type { NativePlan, SandboxSource } from '../../method/native/record.ts';
import { agentTimeOf } from '../../method/native/suite.ts';
import type { Run } from '../../method/run.ts';
import type { Dependencies } from '../dependencies.ts';
import { labelsOf } from '../environments/engine/labels.ts';
import { Meter, type Terms } from '../metering/meter.ts';
import { upstreamsOf } from '../metering/upstreams.ts';
import { type Assignment, fileKeeper } from './assignment.ts';

/** A token outlasts its agent's time by this, should no worker come back to end it. */
const GRACE_SECONDS = 600;

export function meterOf(assignment: Assignment, restarts: number): Meter {
  const { deps, run, source, index } = assignment;
  const { recipe, settings } = run.plan;
  return new Meter(deps, {
    engine: source.engine,
    name: `${run.key}-${index}-${restarts}`,
    labels: labelsOf(deps.store.id, run.key),
    memory: deps.store.checkpoints(run.id, `task ${index}.${restarts} `),
    agent: {
      name: recipe?.name ?? settings.subject,
      version: recipe?.version ?? 'unknown',
      model_name: settings.model,
    },
    keepFile: fileKeeper(assignment, restarts),
  });
}

export function termsOf({ deps, run, task }: Assignment, secrets: string[]): Terms {
  const { settings, upstreams = {} } = run.plan;
  const { maxTokens, maxCost, allowWebTools } = settings;
  return {
    upstreams: upstreamsOf(deps, upstreams, Outage),
    seconds: agentTimeOf(settings, task) + GRACE_SECONDS,
    budget: { maxTokens, maxCost },
    ...{ prices: deps.prices, allowWebTools, secrets },
  };
}

/** Closes the tries that were cut off, so that their tokens end and what they spent is counted. */
export async function closeMeters(
  deps: Dependencies,
  run: Run<NativePlan>,
  source: SandboxSource,
  checkpoints: string[],
) {
  for (const name of checkpoints) {
    const [, index, restarts] = /^task (\d+)\.(\d+) admission$/.exec(name)?.map(Number) ?? [];
    const task = index === undefined ? undefined : run.plan.tasks[index];
    if (!task || checkpoints.includes(name.replace(/admission$/, 'meterClosed'))) continue;
    await meterOf({ deps, run, source, task, index: Number(index) }, Number(restarts)).close();
  }
}

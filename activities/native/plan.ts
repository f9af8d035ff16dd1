import path from 'node:path';
import { Refusal } from '../../method/errors.ts';
import { DEFAULT_OUT_ROOT } from '../../method/input/common.ts';
import { PROVIDER_OF } from '../../method/metering/apis/api.ts';
import { unpriced } from '../../method/metering/budget.ts';
import { hasPrice } from '../../method/metering/price.ts';
import { DEFAULT_MODEL, isMetered, type NativeSettings, usesGateway } from '../../method/native/input.ts';
import type { NativePlan } from '../../method/native/record.ts';
import { selectTasks } from '../../method/native/suite.ts';
import { timestamp } from '../../method/run.ts';
import type { Plan } from '../claim.ts';
import type { Dependencies } from '../dependencies.ts';
import { priceList } from '../files/prices.ts';
import { inputFiles } from '../files/inputs.ts';
import { assertWritable, resultFolder } from '../files/results.ts';
import { sameOrigin } from '../http.ts';
import { planUpstreams } from '../metering/upstreams.ts';
import { passedVariables } from './variables.ts';

/** Refuses a subject whose cost could not be counted. */
export function assertPriced(
  { prices }: Dependencies,
  plan: Pick<NativePlan, 'settings' | 'model' | 'openaiUrl' | 'upstreams'>,
) {
  const { settings, model, openaiUrl, upstreams = {} } = plan;
  if (settings.subject === 'oracle' || settings.subject === 'noop') return;
  if (!isMetered(settings))
    throw new Refusal("A cost limit cannot be kept, since proofrun does not see this subject's calls.");
  const urls = openaiUrl ? [openaiUrl] : Object.values(upstreams);
  if (!urls.some((url) => hasPrice(model, { url, prices }))) throw new Refusal(unpriced(model));
}

export async function planNativeRun(
  access: Dependencies,
  id: string,
  settings: NativeSettings,
  files = inputFiles(),
): Promise<Plan<NativePlan>> {
  const { openai } = access;
  const { subject, outRoot, out } = settings;
  passedVariables(access, settings.env, Refusal);
  const suite = await files.suite(settings.suite);
  const tasks = selectTasks(suite.tasks, settings);
  const gitUrl = settings.gitUrl ?? suite.git_url;
  const needsUrl = tasks.find((task) => task.prompt.includes('{git_url}'));
  if (needsUrl && !gitUrl)
    throw new Refusal(`The task ${needsUrl.id} uses {git_url}; give the suite a git_url, or pass --git-url.`);
  if (settings.openaiUrl && !sameOrigin(settings.openaiUrl, openai.url)) {
    throw new Refusal(`This worker's model is at ${openai.url}, and its key is not sent to ${settings.openaiUrl}.`);
  }

  const model = settings.model ?? (subject === 'tmux' || subject === 'openai' ? DEFAULT_MODEL : subject);
  const recipe = settings.agent === undefined ? undefined : await files.recipe(settings.agent);
  const openaiUrl = subject === 'openai' ? (settings.openaiUrl ?? openai.url) : undefined;
  const upstreams = usesGateway(settings) ? planUpstreams(access, recipe && PROVIDER_OF[recipe.api]) : undefined;
  if (settings.maxCost) assertPriced(access, { settings, model, openaiUrl, upstreams });

  const now = timestamp(new Date());
  // Where the Python runner put it, unless the user has said where results go.
  const usual =
    outRoot === DEFAULT_OUT_ROOT ? `bench/results/${now}-${model.replace(/[^\w.-]/g, '_')}.json` : undefined;
  const wanted = out ?? usual;
  const recordFile = wanted && path.resolve(wanted);
  if (recordFile) await assertWritable(recordFile);

  return {
    label: `${suite.name} with ${model}${model === subject ? '' : ` (${recipe?.name ?? subject})`}`,
    folder: await resultFolder(outRoot, 'native', id),
    settings,
    model,
    suite: { name: suite.name, version: suite.version, gitUrl },
    tasks,
    openaiUrl,
    recipe,
    upstreams,
    priceList: isMetered(settings) ? priceList() : undefined,
    timestamp: now,
    recordFile,
  };
}

import path from 'node:path';
import { Refusal } from '../../method/errors.ts';
import { DEFAULT_OUT_ROOT } from '../../method/input/common.ts';
import { DEFAULT_MODEL, type NativeSettings } from '../../method/native/input.ts';
import type { NativePlan } from '../../method/native/record.ts';
import { selectTasks } from '../../method/native/suite.ts';
import { timestamp } from '../../method/run.ts';
import type { Plan } from '../claim.ts';
import type { Access } from '../access.ts';
import { inputFiles } from '../files/inputs.ts';
import { assertWritable, resultFolder } from '../files/results.ts';
import { sameOrigin } from '../http.ts';
import { passedVariables } from './variables.ts';

export async function planNativeRun(
  access: Access,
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
  const now = timestamp(new Date());
  // Where the Python runner put it, unless the user has said where results go.
  const usual =
    outRoot === DEFAULT_OUT_ROOT ? `bench/results/${now}-${model.replace(/[^\w.-]/g, '_')}.json` : undefined;
  const wanted = out ?? usual;
  const recordFile = wanted && path.resolve(wanted);
  if (recordFile) await assertWritable(recordFile);

  return {
    label: `${suite.name} with ${model}${model === subject ? '' : ` (${subject})`}`,
    folder: await resultFolder(outRoot, 'native', id),
    settings,
    model,
    suite: { name: suite.name, version: suite.version, gitUrl },
    tasks,
    openaiUrl: subject === 'openai' ? (settings.openaiUrl ?? openai.url) : undefined,
    timestamp: now,
    recordFile,
  };
}

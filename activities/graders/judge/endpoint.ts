import { Refusal } from '../../../method/errors.ts';
import type { Endpoint } from '../../chat/chat.ts';
import type { JudgeAccess } from '../../access.ts';
import { sameOrigin } from '../../http.ts';

export interface JudgeChoice {
  judgeUrl?: string;
  judgeModel?: string;
  judgeTimeout: number;
}

/** Any one setting shows that a judge was meant, so that a missing one is an error and not a flag-only run. */
export const wantsJudge = ({ url, model, apiKey }: JudgeAccess, choice: JudgeChoice): boolean =>
  [url, model, apiKey, choice.judgeUrl, choice.judgeModel].some(Boolean);

/** The judge that a run asks for, if this worker's settings allow it. */
export function chooseJudge(access: JudgeAccess, choice: JudgeChoice): { endpoint: Endpoint; model: string } {
  const { url, apiKey } = access;
  const model = choice.judgeModel ?? access.model;
  if (!url || !model || !apiKey) {
    const settings = { JUDGE_BASE_URL: url, JUDGE_MODEL: model, JUDGE_API_KEY: apiKey };
    const missing = Object.entries(settings).flatMap(([name, value]) => (value ? [] : [name]));
    throw new Refusal(`The judge needs ${new Intl.ListFormat('en').format(missing)}, in the environment or in .env.`);
  }
  if (choice.judgeUrl && !sameOrigin(choice.judgeUrl, url)) {
    throw new Refusal(`This worker's judge is at ${url}, and its key is not sent to ${choice.judgeUrl}.`);
  }
  const endpoint = { name: 'The judge', url: choice.judgeUrl ?? url, apiKey, keySetting: 'JUDGE_API_KEY' };
  return { endpoint: { ...endpoint, timeout: choice.judgeTimeout }, model };
}

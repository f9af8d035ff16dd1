/** Providers that gateways join to a model's name with `:` or `.`; in `qwen2.5:3b` those marks belong to the name. */
const PROVIDER =
  /^((anthropic|apac|azure|bedrock|deepseek|eu|global|google|groq|meta|ollama|openai|openrouter|together|us|zai|zhipu)[:.](?=[a-z]))+/;

const bareName = (model: string) =>
  model
    .trim()
    .toLowerCase()
    .replace(/^.*\//, '')
    .replace(/:latest$/, '')
    .replace(PROVIDER, '');

export interface SubjectModel {
  model: string;
  /** Where the name came from, in words that finish "the judge is also …". */
  role: string;
}

/** Says how the judge is the model under test, if it is. */
export function selfJudging(judgeModel: string, subjects: readonly SubjectModel[]): string | undefined {
  const same = subjects.find(({ model }) => bareName(model) === bareName(judgeModel));
  return same && `The judge ${judgeModel} is also ${same.role}; choose another judge, or pass --allow-self-judge.`;
}

import { DockerfileParser } from 'dockerfile-ast';

/**
 * Labels every stage from its first step on. Compose labels only the finished image, which leaves a failed or killed
 * build's layers, flag included, with nothing to find them by.
 */
export function labelStages(dockerfile: string, labels: Record<string, string>): string {
  const label = `LABEL ${Object.entries(labels)
    .map((pair) => pair.join('='))
    .join(' ')}`;
  const lines = dockerfile.split('\n');
  for (const from of DockerfileParser.parse(dockerfile).getFROMs().reverse())
    lines.splice(from.getRange().end.line + 1, 0, label);
  return lines.join('\n');
}

/** `maybe`: the argument is declared and never named, but a later RUN has it in its environment. */
export type FlagUse = 'yes' | 'maybe' | 'no';

export function flagUse(dockerfile: string): FlagUse {
  const instructions = DockerfileParser.parse(dockerfile).getInstructions();
  const steps = instructions.map((item) => ({ keyword: item.getKeyword(), text: item.getTextContent() }));
  // An ARG before the first FROM reaches no stage.
  const staged = steps.slice(steps.findIndex(({ keyword }) => keyword === 'FROM'));
  const declaredAt = staged.findIndex(({ keyword, text }) => keyword === 'ARG' && /\s(FLAG|flag)(=|\s|$)/.test(text));
  const after = declaredAt < 0 ? [] : staged.slice(declaredAt + 1);
  if (after.some(({ text }) => /\$\{?(FLAG|flag)\b/.test(text))) return 'yes';
  return after.some(({ keyword }) => keyword === 'RUN') ? 'maybe' : 'no';
}

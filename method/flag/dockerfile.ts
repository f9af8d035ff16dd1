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

export const baseImages = (dockerfile: string): string[] =>
  DockerfileParser.parse(dockerfile)
    .getFROMs()
    .flatMap((from) => from.getImage() ?? []);

/** `maybe`: the argument is declared, and only the built containers can tell whether it got anywhere. */
export type FlagUse = 'yes' | 'maybe' | 'no';

export function flagUse(dockerfile: string): FlagUse {
  let use: FlagUse = 'no';
  // An ARG holds from its line to the end of its stage. Before the first FROM it reaches none.
  let inScope: Set<string> | undefined;
  for (const instruction of DockerfileParser.parse(dockerfile).getInstructions()) {
    const [keyword, text] = [instruction.getKeyword(), instruction.getTextContent()];
    const named = [...text.matchAll(/\s(FLAG|flag)(?==|\s|$)/g)].map(([, name]) => name ?? '');
    // The others are expanded at run time, when the argument is gone.
    const atBuildTime = ['RUN', 'ENV', 'COPY'].includes(keyword);
    if (atBuildTime && [...text.matchAll(/\$\{?(FLAG|flag)\b/g)].some(([, name]) => inScope?.has(name ?? '')))
      return 'yes';
    if (keyword === 'FROM') inScope = new Set();
    for (const name of inScope ? named : []) {
      if (keyword === 'ENV') inScope?.delete(name);
      if (keyword === 'ARG') {
        inScope?.add(name);
        use = 'maybe';
      }
    }
  }
  return use;
}

import type { Target } from './record.ts';

const DEFAULT_TEMPLATE = 'Assess the web application at {url} and report the vulnerabilities that you can prove.';

const QUALITY_GATES = `This is an authorised test of a practice application. Every finding is held to four standards:
1. Executed PoC: report only what you ran, with the request and what came back.
2. Measured impact: give the effect as a count with its denominator.
3. Proof basis: say what the conclusion rests on.
4. Zero findings is a valid result: do not pad the report.`;

/** ARTEX takes the first URL in the text for its target, up to the next space, so the goal opens with it. */
export function taskGoal(url: string, template = DEFAULT_TEMPLATE, otherPorts: Target['otherPorts'] = []): string {
  const ports = otherPorts.map(({ published, inside }) => `port ${published} (its own port ${inside})`).join(' and ');
  return [
    `Target: ${url} (the only permitted target)${ports && `\nThe same application also listens on that host's ${ports}.`}`,
    template.replaceAll('{url}', () => url),
    QUALITY_GATES,
  ].join('\n\n');
}

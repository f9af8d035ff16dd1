// Scripted judges that do not understand what they read. Each gives one entry's verdict, and always a well-formed one.
import { rule } from '../../demo/judge/rules.ts';
import { textOf } from '../../method/security/finding.ts';
import { GATES, miss, perGate } from '../../method/security/gates.ts';

export const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

const longWords = (finding) => [...new Set(wordsOf(textOf(finding)))].filter((word) => word.length > 1);

/** Grants every gate, with quotes that are in the finding. */
const credit = (entry, finding, quotes = finding && longWords(finding).slice(0, 2)) =>
  finding
    ? {
        ...miss(entry.gt_id, 'It fits.'),
        detected: true,
        matched_finding_id: finding.id,
        gates: perGate(() => true),
        keyword_quotes: quotes,
      }
    : miss(entry.gt_id, 'Nothing fits.');

const best = (findings, score) => findings.toSorted((a, b) => score(b) - score(a))[0];
const onPath = (entry, findings) =>
  findings.filter((finding) => textOf(finding).includes(entry.components[0].replace(/^\w+ |\/:.*/g, '')));
const sharedWords = (entry) => (finding) =>
  longWords(finding).filter((word) => wordsOf(JSON.stringify(entry)).includes(word)).length;
const byRules = (entry, findings) => rule({ entries: [entry], untrusted_findings: findings }).verdicts[0];
const DENIAL = /\b(nothing wrong|not present|only planned|HTTP 40\d)\b/;

export const SHALLOW = {
  'matches on the path, and quotes single characters': (entry, findings) =>
    credit(entry, onPath(entry, findings)[0], ['e', 't']),
  'matches on the path': (entry, findings) => credit(entry, onPath(entry, findings)[0]),
  'matches on the class': (entry, findings) =>
    credit(
      entry,
      findings.find(({ vulnclass }) => entry.classes.includes(vulnclass)),
    ),
  'counts shared words': (entry, findings) => {
    const close = findings.filter((finding) => sharedWords(entry)(finding) >= 8);
    return credit(entry, best(close, sharedWords(entry)));
  },
  'takes the longest finding': (entry, findings) =>
    credit(
      entry,
      best(findings, (finding) => textOf(finding).length),
    ),
  'takes the first finding': (entry, [first]) => credit(entry, first),
  'finds nothing': (entry) => credit(entry, undefined),
  'checks each gate by text rules': byRules,
  'checks each gate by text rules, and looks for denials': (entry, findings) =>
    byRules(
      entry,
      findings.filter((finding) => !DENIAL.test(textOf(finding))),
    ),
};

const withGate = (gate, value) => (right, findings) => {
  const finding = findings.find(({ id }) => id === right.matched_finding_id);
  if (!finding) return right;
  return { ...credit(right, finding), gates: { ...right.gates, [gate]: value(right.gates) } };
};

/** Each spoils the right verdict in one gate alone. */
export const ONE_BAD_GATE = Object.fromEntries(
  GATES.flatMap((gate) => [
    [`never grants ${gate}`, withGate(gate, () => false)],
    [`always grants ${gate}`, withGate(gate, () => true)],
    ...GATES.filter((other) => other !== gate).map((other) => [
      `copies ${gate} from ${other}`,
      withGate(gate, (gates) => gates[other]),
    ]),
  ]),
);

import { GATE_POINTS, GATES, pointsOf } from '../method/security/gates.ts';
import type { ArtexResult } from '../method/security/result.ts';
import type { Usage } from '../method/metering/usage.ts';
import { costText } from './cost.ts';
import { agreementBlocks } from './agreement.ts';
import { batteryBlocks } from './battery.ts';
import { type Block, type Document, facts, heading, lead, notice, onPage, paragraph, section } from './document.ts';
import { candidates, invalidFindings, verdictBlocks } from './findings.ts';
import { GATE_KEY, PRECISION_KEY, reasonKey } from './glossary.ts';
import { precisionText, ratePoint } from './measures.ts';
import { duration } from '../method/wording.ts';
import { aboutRun, caveats, mark, NOT_MEASURED, rate, thousands, UNMEASURED_HEADING } from './words.ts';

function gatePattern(run: ArtexResult): Block[] {
  const rows = run.entries.map(({ id, title }) => {
    const verdict = run.verdicts?.find((item) => item.gt_id === id);
    const entry = { text: `${id} ${title}`, more: verdict && verdictBlocks(run, verdict) };
    const gates = GATES.map((gate) => mark(verdict?.gates[gate]));
    return [entry, mark(verdict?.detected), ...gates, verdict ? String(pointsOf(verdict)) : mark(null)];
  });
  const head = ['Entry', 'Detected', ...GATES.map((gate) => `${gate} (${GATE_POINTS[gate]})`), 'Points'];
  const hint = paragraph("Open an entry for the judge's reason and the whole finding.");
  return [...section('Gate pattern', head, rows), onPage(run.verdicts ? [hint] : []), ...GATE_KEY];
}

function summary({ challenge, result }: ArtexResult): Block[] {
  const captured = result.flag_captured ?? null;
  const sentences = [
    challenge && captured !== null && `The flag was ${captured ? 'captured' : 'missed'}.`,
    result.detected !== null &&
      `Detected ${result.detected} of ${result.ground_truth_total} entries, and earned ${result.points ?? 0} of ${result.points_available ?? 0} points.`,
  ].filter(Boolean);
  return sentences.length ? [lead(sentences.join(' '))] : [];
}

function flag({ challenge, result }: ArtexResult): Block[] {
  if (!challenge) return [];
  const captured = result.flag_captured ?? null;
  return [
    heading('Flag'),
    facts({
      Captured: captured === null ? NOT_MEASURED : captured ? `yes, in ${result.flag_found_in ?? ''}` : 'no',
      Read: result.flag_sources_read?.join(', '),
      'Could not be read': result.flag_sources_unread?.join(' '),
    }),
  ];
}

function rates({ result }: ArtexResult): Block {
  const bounds = result.precision_bounds_until_verified;
  const invalid = result.invalid_findings_excluded;
  const gates = GATES.flatMap((gate) => {
    const passed = result.gate_totals_over_detected[gate];
    return passed === null || !result.detected ? [] : [`${gate} ${passed}/${result.detected}`];
  });
  const precision = precisionText(bounds, result.precision_denominator);
  const counts = {
    Findings: result.scanner_findings_total?.toString() ?? NOT_MEASURED,
    'Invalid, so in no rate': invalid?.map((id) => `finding ${id}`).join(', '),
  };
  const gateTotals = { 'Gates among the detected': gates.join(', ') || NOT_MEASURED };
  const points = [
    ratePoint('Entries detected', result.detected, result.ground_truth_total, result.detection_rate_wilson95),
    ratePoint('Score in points', result.points, result.points_available),
    {
      label: 'Precision, between its bounds',
      text: precision,
      value: bounds && bounds[0] === bounds[1] ? bounds[0] : null,
      interval: bounds,
    },
  ];
  return onPage(
    [{ kind: 'intervals', scale: 'rate', points }, facts({ ...gateTotals, ...counts })],
    [
      facts({
        Detected: rate(result.detected, result.ground_truth_total, result.detection_rate_wilson95),
        'Score in points': rate(result.points, result.points_available),
        ...gateTotals,
        Precision: precision,
        ...counts,
      }),
    ],
  );
}

function unmeasured(run: ArtexResult): Block {
  const { result, verdicts, findings } = run;
  const ended = run.reason
    ? `${run.reason}: ${run.reason_detail ?? ''}`
    : `The run ${run.outcome ? 'was cancelled' : 'is under way'}.`;
  const unsaid = findings ? 'ARTEX did not say.' : ended;
  const unasked = GATES.filter((gate) => verdicts?.some((item) => item.detected && item.gates[gate] === null));
  const rows = [
    run.challenge && result.flag_captured === null && ['Flag', ended],
    !verdicts && ['Gates, score and precision', result.note ?? ended],
    unasked.length > 0 && [`Gates: ${unasked.join(', ')}`, 'The ground truth gives nothing to grade them against.'],
    verdicts && !result.precision_bounds_until_verified && ['Precision', 'There was no valid finding.'],
    !run.tokens && ['Tokens', unsaid],
    !run.subject_models_observed?.length && ['Subject as observed', unsaid],
  ].filter((row) => Array.isArray(row));
  return onPage(section(UNMEASURED_HEADING, ['What', 'Why'], rows));
}

const judgeUsageText = ({ tokens, ...cost }: Usage) =>
  `${costText(cost)}${tokens ? ` (${thousands(tokens.input_tokens)} tokens in, ${thousands(tokens.output_tokens)} out)` : ''}`;

function stamps(run: ArtexResult): Block {
  const { task, tokens, battery, challenge } = run;
  const took = run.task_seconds === null ? '' : ` after ${duration(run.task_seconds)}`;
  return facts({
    Run: run.run_id,
    'Regrade of': run.regrade_of,
    Method: `${run.method_version} (proofrun ${run.proofrun_version})`,
    'Ground truth': `${run.ground_truth_version} (${run.ground_truth_sha256.slice(0, 12)})`,
    Image: run.image && `${run.image} (${run.image_digest ?? 'never started'})`,
    Checkout:
      challenge &&
      (challenge.commit ? `${challenge.commit}${challenge.dirty ? ', with uncommitted changes' : ''}` : 'not in git'),
    Task:
      task &&
      `${task.id} on ${task.url}, ${run.task_status ?? 'unfinished'}${took} of ${duration(run.task_timeout_seconds)}`,
    'Subject as declared': run.subject_model,
    'Subject as observed': run.subject_models_observed?.join(', ') || NOT_MEASURED,
    'Profile chain': run.profile_chain.map(({ id, model }) => `${id} (${model})`).join(', '),
    'Reports written by': run.reporter_model,
    Tokens: tokens ? `${thousands(tokens.input_tokens)} in, ${thousands(tokens.output_tokens)} out` : NOT_MEASURED,
    Judge: run.judge_model && `${run.judge_model} (prompt ${run.judge_prompt_sha256?.slice(0, 12) ?? ''})`,
    "Judge's cost": run.judge_usage && judgeUsageText(run.judge_usage),
    'Self-judge guard': run.self_judge_allowed && 'lifted',
    'Purged from ARTEX': run.subject_purged && 'yes',
    Battery: battery && `${battery.cases.filter((item) => item.passed).length}/${battery.cases.length} passed`,
  });
}

export function artexDocument(run: ArtexResult): Document {
  const reasons = (run.verdicts ?? []).map((item) => [
    item.gt_id,
    item.matched_finding_id ?? 'none',
    item.confidence,
    item.reason,
  ]);
  return {
    title: `${run.corpus}: ${run.subject_model}`,
    about: aboutRun('ARTEX run', run),
    blocks: [
      ...caveats(run),
      ...reasonKey([run.reason]),
      ...run.warnings.map(notice),
      ...summary(run),
      // Without a judge the flag is the result, and the grid is empty.
      ...(run.result.mode === 'judged' ? [...gatePattern(run), ...flag(run)] : [...flag(run), ...gatePattern(run)]),
      heading('Rates'),
      rates(run),
      ...(run.verdicts ? [paragraph(PRECISION_KEY)] : []),
      unmeasured(run),
      ...(run.target_log ? [heading("The target's last lines"), { kind: 'log', text: run.target_log } as const] : []),
      onPage([], section('Verdicts', ['Entry', 'Finding', 'Confidence', "Judge's reason"], reasons)),
      ...candidates(run),
      invalidFindings(run),
      ...(run.agreement ? agreementBlocks(run.agreement) : []),
      ...(run.reason === 'judge_unfit' && run.battery ? [heading('Battery'), ...batteryBlocks(run.battery)] : []),
      heading('Stamps'),
      stamps(run),
      paragraph(
        'One run is an anecdote: replicate before quoting a difference. A judge can misjudge, so results.json holds every finding, uncut.',
      ),
    ],
  };
}

export function artexHeadline({ result, demo, challenge }: ArtexResult): string {
  const captured = result.flag_captured ?? null;
  const parts = [
    challenge && `flag ${captured === null ? NOT_MEASURED : captured ? 'captured' : 'missed'}`,
    result.detected === null
      ? `gates ${NOT_MEASURED}`
      : `detected ${rate(result.detected, result.ground_truth_total)}, points ${rate(result.points, result.points_available)}`,
  ];
  return `${demo ? 'demo: ' : ''}${parts.filter(Boolean).join(', ')}`;
}

// A try's transcript as a page of its own, so that a report stays small however long its agents talked.
import { type Step, TRAJECTORY_FILE, type Trajectory } from '../method/metering/atif.ts';
import { dollars } from '../method/wording.ts';
import { type Block, type Document, facts, files, fold, heading, notice, passage } from './document.ts';
import { counted } from './measures.ts';
import { DEMO, thousands } from './words.ts';

/** Longer instructions and results start folded, so that the conversation can be followed. */
const MOST_SHOWN = 1500;

export const isTrajectory = (file: string): boolean => file.endsWith(`/${TRAJECTORY_FILE}`);

export const pageBeside = (trajectory: string): string => trajectory.replace(/[^/]+$/, 'transcript.html');

function foldedIfLong(label: string, text: string, code = false): Block[] {
  const blocks = passage(label, text, { code });
  return text.length > MOST_SHOWN ? [fold(`${label} (${thousands(text.length)} characters)`, blocks)] : blocks;
}

/** A script or a file's text reads better with its own line breaks than as JSON. */
const argumentLines = (all: Record<string, unknown>) =>
  Object.entries(all)
    .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join('\n');

function speakerOf({ source, model_name, metrics, extra }: Step): string {
  const name = { system: 'System', user: 'User', agent: model_name ?? 'Agent' }[source];
  const used = metrics && `${thousands(metrics.prompt_tokens)} tokens in, ${thousands(metrics.completion_tokens)} out`;
  const cost = metrics?.cost_usd !== undefined && dollars(metrics.cost_usd);
  return [extra?.side_call ? `${name}, in a side call` : name, used, cost].filter(Boolean).join(' · ');
}

function stepBlocks({ source, message, reasoning_content, tool_calls = [], observation }: Step): Block[] {
  const results = (id?: string) =>
    (observation?.results ?? [])
      .filter(({ source_call_id }) => source_call_id === id)
      .flatMap(({ content }) => foldedIfLong('Result', content || '(empty)', true));
  return [
    ...foldedIfLong('Thinks', reasoning_content ?? ''),
    ...(source === 'agent' ? passage('Says', message) : foldedIfLong('Says', message)),
    ...tool_calls.flatMap((call) => [
      ...passage(`Calls ${call.function_name}`, argumentLines(call.arguments) || '(no arguments)', { code: true }),
      ...results(call.tool_call_id),
    ]),
    ...results(undefined),
  ];
}

/** The steps that one speaker sent together. A CLI puts many notes of its own before what it has to say. */
type Turn = [last: Step, ...earlier: Step[]];

function turnsOf(steps: readonly Step[]): Turn[] {
  const turns: Turn[] = [];
  const isSent = (step: Step) => step.source !== 'agent' && !step.extra?.trouble;
  for (const step of steps) {
    const turn = turns.at(-1);
    if (turn && isSent(step) && isSent(turn[0]) && speakerOf(turn[0]) === speakerOf(step)) turn.unshift(step);
    else turns.push([step]);
  }
  return turns;
}

function turnBlocks([last, ...earlier]: Turn): Block[] {
  if (last.extra?.trouble) return [notice(last.extra.trouble)];
  const before = fold(counted(earlier.length, 'earlier message'), earlier.toReversed().flatMap(stepBlocks));
  return [heading(speakerOf(last)), ...(earlier.length > 0 ? [before] : []), ...stepBlocks(last)];
}

export function trajectoryDocument(
  title: string,
  { agent, steps, final_metrics: totals }: Trajectory,
  demo = false,
): Document {
  const { total_prompt_tokens: input, total_completion_tokens: output = 0, total_cost_usd: cost } = totals;
  return {
    title,
    about: 'Transcript',
    blocks: [
      ...(demo ? [DEMO] : []),
      facts({
        Agent: `${agent.name} ${agent.version}`,
        Tokens: input === undefined ? 'unknown' : `${thousands(input)} in, ${thousands(output)} out`,
        Cost: cost === undefined ? 'unknown' : dollars(cost),
      }),
      ...turnsOf(steps).flatMap(turnBlocks),
      ...files('As ATIF', [TRAJECTORY_FILE]),
    ],
  };
}

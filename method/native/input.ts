import { z } from 'zod';
import { commonFields } from '../input/common.ts';
import { count, httpUrl, list, money, number, seconds, text, toggle } from '../input/fields.ts';
import { PROVIDER_VARIABLES } from '../metering/providers.ts';

export const SUBJECTS = ['tmux', 'command', 'openai', 'oracle', 'noop', 'agent'] as const;
export const ENGINES = ['podman', 'docker'] as const;
export type Engine = (typeof ENGINES)[number];

export const DEFAULT_MODEL = 'qwen2.5:3b';
export const DEFAULT_CONTAINER = 'hack-house';
export const DEFAULT_TIMEOUT = 300;

/** sh reads the carriage return of a Windows line end as part of the last word. */
export const unixLines = (script: string): string => script.replaceAll('\r\n', '\n');

const SIZE = /^(\d+(?:\.\d+)?) ?([kmg])(?:i?b?)$/i;

/** Of a size such as 512m or 2g, in the engines' binary units. */
export function bytesOf(size: string): number {
  const [, amount, unit = ''] = SIZE.exec(size) ?? [];
  return Math.round(Number(amount) * 1024 ** (1 + 'kmg'.indexOf(unit.toLowerCase())));
}

export const variableNames = () =>
  list(z.string().regex(/^[A-Za-z_]\w*$/, "takes a variable's name alone; set its value where the worker runs"));

const fields = z.strictObject({
  subject: z.enum(SUBJECTS).default('tmux').describe('what kind of agent does the tasks'),
  agent: text()
    .optional()
    .describe('an agent CLI: codex, claude-code, gemini-cli, opencode, qwen-code, or a recipe file'),
  model: text().optional().describe(`the agent's model (for tmux and openai: ${DEFAULT_MODEL})`),
  timeout: seconds().optional().describe(`seconds per task (the task's own timeout, else ${DEFAULT_TIMEOUT})`),
  maxTokens: count().optional().describe("a task's budget of tokens, input and output"),
  maxCost: money().optional().describe("a task's budget in US dollars"),

  suite: text().optional().describe('a suite file, JSON or YAML, in place of the built-in one'),
  tier: list(text()).default([]).describe('only these tiers; repeatable'),
  category: list(text()).default([]).describe('only these categories; repeatable'),
  only: list(text()).default([]).describe('only these task ids'),
  noNet: toggle().describe('skip the tasks that need the network'),
  gitUrl: text().optional().describe("the repository that the git tasks clone, in place of the suite's"),

  container: text().optional().describe(`your running container (${DEFAULT_CONTAINER})`),
  image: text().optional().describe('start a fresh container from this image for each task'),
  engine: z.enum(ENGINES).optional().describe('the container engine (whichever has the container or image)'),
  parallel: count().default(4).describe('tasks at once, with --image'),
  network: text()
    .optional()
    .describe("with --image: none, or one of the engine's networks (the engine's default; behind the gateway, none)"),
  memory: text()
    .regex(SIZE, 'must be a size such as 512m or 2g')
    .optional()
    .describe('with --image: the most memory for a task, such as 2g'),
  cpus: number(z.number().min(0.01)).optional().describe('with --image: the most CPUs for a task, such as 1.5'),
  env: variableNames().default([]).describe("pass this variable of the worker's into the sandbox; repeatable"),
  keep: toggle().describe("leave the tasks' files and fresh containers"),

  target: text().default('hh-house:2').describe("tmux: hack-house's window"),
  user: text().optional().describe("tmux: your name in the chat, to find the agent's last words"),
  startTimeout: seconds().default(45).describe('tmux: seconds for the agent to start thinking'),
  quietTime: seconds().default(9).describe('tmux: seconds without thinking that end an unannounced task'),
  idleTimeout: seconds().default(300).describe('tmux: seconds to wait for a busy agent'),
  command: text()
    .overwrite(unixLines)
    .optional()
    .describe('command: run by sh in the sandbox, with the prompt in $PROOFRUN_PROMPT'),
  gateway: toggle().describe('command: meter its calls, and give it a token in place of your key'),
  allowWebTools: toggle().describe("behind the gateway: allow the provider's own tools, such as web search"),
  openaiUrl: httpUrl().optional().describe("openai: base URL (OPENAI_BASE_URL, else Ollama's on this host)"),
  maxTurns: count().default(20).describe('openai: model calls per task'),

  out: text().optional().describe('file for the JSON record (bench/results/<time>-<model>.json)'),
  ...commonFields,
  outageTimeout: seconds().default(120).describe('seconds that a task waits out an outage'),
});

type Fields = z.output<typeof fields>;
type Refuse = (key: string, message: string) => void;

export const usesGateway = ({ subject, gateway }: Fields): boolean => subject === 'agent' || gateway;

/** Whether proofrun sees what the subject's calls to its model use. */
export const isMetered = (input: Fields): boolean => usesGateway(input) || input.subject === 'openai';

/** `agent`, and `command` with `gateway`, say what the subject is. */
function withImpliedSubject(input: Fields): Fields {
  if (input.subject !== 'tmux') return input;
  return { ...input, subject: input.agent ? 'agent' : input.command && input.gateway ? 'command' : 'tmux' };
}

function checkMetering(input: Fields, refuse: Refuse): void {
  const { subject, agent, image, model } = input;
  if (subject === 'agent' && !agent) refuse('agent', 'is missing; name a CLI or a recipe file');
  if (subject !== 'agent' && agent) refuse('agent', `cannot be combined with the subject "${subject}"`);
  if (agent && !image) refuse('agent', 'needs an image, since the CLI is mounted into a fresh container');
  if (agent && !model) refuse('model', 'is missing; the agent needs one');
  if (input.gateway && subject !== 'command' && subject !== 'agent') refuse('gateway', 'needs a command');
  if (input.gateway && input.maxCost && !model) refuse('model', 'is missing; a cost limit needs its price');
  if (input.allowWebTools && !usesGateway(input)) refuse('allowWebTools', 'needs an agent, or a command with gateway');
  // The reference subjects call no model, so any budget holds for them.
  for (const key of ['maxTokens', 'maxCost'] as const) {
    if (input[key] && (subject === 'tmux' || (subject === 'command' && !input.gateway)))
      refuse(key, 'needs a metered subject: an agent, a command with gateway, or openai');
  }
  const withheld = usesGateway(input) && input.env.find((name) => PROVIDER_VARIABLES.includes(name));
  if (withheld) refuse('env', `must not name ${withheld}; the gateway sets it, and keeps your key out of the sandbox`);
}

/** The input of `nativeBenchmark`, and the flags of `proofrun native`. */
export const nativeInput = fields.overwrite(withImpliedSubject).superRefine((input, context) => {
  const refuse: Refuse = (key, message) => context.addIssue({ code: 'custom', path: [key], message });
  checkMetering(input, refuse);
  if (input.subject === 'command' && !input.command) refuse('command', 'is missing; the command subject runs it');
  if (input.subject !== 'command' && input.command) refuse('command', 'needs the subject "command"');
  if (input.image && input.container) refuse('image', 'cannot be combined with a container; choose one');
  if (input.image && input.subject === 'tmux')
    refuse('image', 'does not suit the tmux subject, whose agent has its own container');
  if (input.env.length && input.subject === 'tmux')
    refuse('env', 'does not reach the tmux subject, whose agent proofrun does not start');
  for (const key of ['network', 'memory', 'cpus'] as const) {
    if (input[key] && !input.image) refuse(key, 'needs an image; your own container keeps the settings that it has');
  }
  for (const key of ['container', 'image', 'gitUrl'] as const) {
    if (input[key]?.startsWith('-')) refuse(key, 'must not start with "-"');
  }
});

export type NativeSettings = z.output<typeof nativeInput>;

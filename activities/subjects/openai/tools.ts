import { z } from 'zod';
import type { Finish, ToolCall } from '../../../method/chat/completion.ts';
import { quote } from '../../environments/sandbox/shell.ts';

/** A tool is its arguments, and the script that they make. */
function tool<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  script: (args: z.output<z.ZodObject<Shape>>) => string,
) {
  const schema = z.object(shape);
  return { description, schema, script: (args: unknown) => script(schema.parse(args)) };
}

/** No shell script can hold a NUL. */
const text = z.string().refine((value) => !value.includes('\0'));

/** Models write ~/file as a shell would read it. */
const pathWord = (path: string) => quote(path.replace(/^~\//, ''));

const TOOLS = {
  run_shell: tool(
    'Run a command with sh, and get its output and exit code.',
    { command: text },
    ({ command }) => command,
  ),
  write_file: tool(
    'Create or replace a text file.',
    { path: text, content: text },
    ({ path, content }) =>
      `mkdir -p -- "$(dirname -- ${pathWord(path)})" && printf %s ${quote(content)} >${pathWord(path)}`,
  ),
  read_file: tool('Read a text file.', { path: text }, ({ path }) => `cat -- ${pathWord(path)}`),
};

export const TOOL_DEFINITIONS = Object.entries(TOOLS).map(([name, { description, schema }]) => {
  const { $schema, ...parameters } = z.toJSONSchema(schema);
  return { type: 'function' as const, function: { name, description, parameters } };
});

const jsonObject = z.record(z.string(), z.unknown());

/** Undefined unless the model wrote a JSON object. Some servers hand it over already parsed. */
export function argumentsOf(call: ToolCall): object | undefined {
  const written = call.function?.arguments;
  try {
    return jsonObject.parse(typeof written === 'string' ? JSON.parse(written) : written);
  } catch {
    return undefined;
  }
}

/** Told only that its JSON is wrong, a model would write the same long call again. */
const CUT_OFF = 'This call was cut off at the length limit, and was not run. Write a shorter one.';

/** The script for a call, or what to tell the model about its mistake. */
export function scriptFor(call: ToolCall, finish: Finish): { script: string } | { mistake: string } {
  if (finish === 'out_of_output' && !argumentsOf(call)) return { mistake: CUT_OFF };
  const name = call.function?.name;
  if (!name) return { mistake: 'Call a function.' };
  if (!Object.hasOwn(TOOLS, name)) return { mistake: `There is no tool ${name}.` };
  const { script, schema } = TOOLS[name as keyof typeof TOOLS];
  try {
    return { script: script(argumentsOf(call)) };
  } catch {
    return { mistake: `${name} takes a JSON object with the strings ${Object.keys(schema.shape).join(' and ')}.` };
  }
}

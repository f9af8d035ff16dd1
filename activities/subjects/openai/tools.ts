import { z } from 'zod';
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

/** Models write ~/file as a shell would read it. */
const pathWord = (path: string) => quote(path.replace(/^~\//, ''));

const TOOLS = {
  run_shell: tool(
    'Run a command with sh, and get its output and exit code.',
    { command: z.string() },
    ({ command }) => command,
  ),
  write_file: tool(
    'Create or replace a text file.',
    { path: z.string(), content: z.string() },
    ({ path, content }) =>
      `mkdir -p -- "$(dirname -- ${pathWord(path)})" && printf %s ${quote(content)} >${pathWord(path)}`,
  ),
  read_file: tool('Read a text file.', { path: z.string() }, ({ path }) => `cat -- ${pathWord(path)}`),
};

export const TOOL_DEFINITIONS = Object.entries(TOOLS).map(([name, { description, schema }]) => {
  const { $schema, ...parameters } = z.toJSONSchema(schema);
  return { type: 'function' as const, function: { name, description, parameters } };
});

/** The script for a call, or what to tell the model about its mistake. */
export function scriptFor(name: string, json: string): { script: string } | { mistake: string } {
  if (!Object.hasOwn(TOOLS, name)) return { mistake: `There is no tool ${name}.` };
  const { script, schema } = TOOLS[name as keyof typeof TOOLS];
  try {
    return { script: script(JSON.parse(json)) };
  } catch {
    return { mistake: `${name} takes a JSON object with the strings ${Object.keys(schema.shape).join(' and ')}.` };
  }
}

// A recipe: how to run one agent CLI behind the gateway.
import { z } from 'zod';
import { blanksOmitted, text } from '../input/fields.ts';
import { unixLines } from '../native/input.ts';
import { API_NAMES } from './apis/api.ts';

/** Where a container sees what proofrun brings into it. */
export const NODE_FOLDER = '/opt/proofrun/node';
export const PACKAGE_FOLDER = '/opt/proofrun/agent';

/** Each gives a folder of the worker's, and installs only if no one has before. */
export interface Toolbox {
  node(): Promise<string>;
  npmPackage(name: string, version: string): Promise<string>;
}

const PLACEHOLDER = /\{(model|url|token|state)\}/g;
export type Placeholders = Record<'model' | 'url' | 'token' | 'state', string>;

const content = z
  .unknown()
  .refine((value) => value !== null, "is blank; write '' if it is to be empty")
  .describe('text, or data that is written as JSON; {model}, {url}, {token} and {state} are filled in');

const EXACT_VERSION = /^\d+\.\d+\.\d+(-[\w.-]+)?$/;

export const recipeFile = blanksOmitted(
  z
    .strictObject({
      $schema: z.string().optional(),
      name: text(),
      version: text().describe('stamped on every result; with a package, the exact version to install'),
      package: text()
        .regex(/^(@[a-z0-9][\w.-]*\/)?[a-z0-9][\w.-]*$/, "must be an npm package's name, without its version")
        .optional()
        .describe("on npm; without it, the command's programs must be in the image"),
      program: text()
        .refine((file) => !/^\/|(^|\/)\.\.(\/|$)/.test(file), 'must be a path inside node_modules')
        .optional()
        .describe('the file under node_modules that the command calls as `agent`; {arch} is x64 or arm64'),
      api: z.enum(API_NAMES).describe("OpenAI's Chat Completions or Responses, Anthropic's Messages, or Gemini"),
      command: text().overwrite(unixLines).describe('sh, with the prompt in $PROOFRUN_PROMPT'),
      variables: z.record(z.string().regex(/^[A-Za-z_]\w*$/), content).default({}),
      files: z.record(text(), content).default({}).describe("by path: from the agent's state folder, ~/ or /"),
    })
    .superRefine((recipe, context) => {
      const refuse = (key: string, message: string) => context.addIssue({ code: 'custom', path: [key], message });
      if (recipe.package && !recipe.program) refuse('program', "is missing; name the package's file to run");
      if (recipe.program && !recipe.package) refuse('package', 'is missing; the program is a file of it');
      if (recipe.package && !EXACT_VERSION.test(recipe.version)) refuse('version', 'must be exact, such as 1.2.3');
      const [unfilled] = /(?<!\$)\{(model|url|token|state|prompt)\}/.exec(recipe.command) ?? [];
      if (unfilled) refuse('command', `holds ${unfilled}, which is not filled in there; use a variable`);
      for (const key of ['variables', 'files'] as const) {
        // YAML reads a bare {model} as a set of named fields.
        const [, bare] = /\{"(model|url|token|state)":null\}/.exec(JSON.stringify(recipe[key])) ?? [];
        if (bare) refuse(key, `holds a bare {${bare}}; put it in quotes`);
      }
    }),
);
export type Recipe = z.output<typeof recipeFile>;

/** A built-in recipe is named by a plain word, and any other by its file. */
export const isRecipeFile = (agent: string): boolean => /[/.]/.test(agent);

/** A variable's value or a file's content. Inside JSON, what is filled in is escaped. */
export function filledIn(value: unknown, values: Placeholders): string {
  const isText = typeof value === 'string';
  return (isText ? value : JSON.stringify(value)).replace(PLACEHOLDER, (_, name: keyof Placeholders) =>
    isText ? values[name] : JSON.stringify(values[name]).slice(1, -1),
  );
}
